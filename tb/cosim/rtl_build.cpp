#include "callsim/cosim/rtl_build.hpp"

#include "callsim/cosim/rtl_glue.hpp"
#include "callsim/toolchain/support/cache.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>

#include <fstream>
#include <map>
#include <set>
#include <thread>

/// Made by cmake/Embed.cmake.
std::map<std::string_view, std::string_view> callsim_embedded_harness();

namespace callsim::cosim {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

/// What decides every build besides its source: the harness, the host, and make's environment.
std::string harness_digest() {
    utsname host{};
    uname(&host);
    Words parts{host.machine};
    for (const auto& [name, text] : callsim_embedded_harness()) {
        parts.emplace_back(text);
    }
    for (const char* variable : {"CPPFLAGS", "CXXFLAGS", "LDFLAGS", "LDLIBS", "VERILATOR_ROOT"}) {
        const char* value = std::getenv(variable);
        parts.emplace_back(value != nullptr ? value : "");
    }
    return digest_of(parts);
}

/// The user's flags come later, and so beat these.
Words our_flags(const RtlShape& shape) {
    Words flags = split_words("--cc --exe --vpi --assert --no-timing --no-MMD -O3 -Wno-fatal "
                              "--x-assign fast -GWidth=64 -GIndexBits=32");
    flags.insert(flags.end(), {"--top-module", shape.top, fmt::format("-GDepth={}", shape.depth)});
    if (shape.counts_lines) {
        flags.emplace_back("--coverage-line");
    }
    return flags;
}

/// Which files a build reads is known only after it. So an entry lists them, and names each library
/// after their contents.
fs::path library_name(const std::set<std::string>& files_read) {
    Words parts;
    for (const std::string& file : files_read) {
        std::error_code unreadable;
        parts.insert(parts.end(),
                     {file, fs::is_regular_file(file, unreadable) ? read_file(file) : "(gone)"});
    }
    return digest_of(parts) + ".so";
}

std::optional<fs::path> library_in(const CacheEntry& entry) {
    std::set<std::string> files;
    std::ifstream list{entry.folder() / "files"};
    for (std::string file; std::getline(list, file);) {
        files.insert(file);
    }
    const fs::path library = entry.folder() / library_name(files);
    std::error_code unreadable;
    return fs::exists(library, unreadable) ? std::optional{library} : std::nullopt;
}

class LibraryBuild {
public:
    LibraryBuild(const RtlSource& source, const RtlShape& shape) : source_{source}, shape_{shape} {}

    fs::path run(const CacheEntry& entry) const {
        const auto began = fs::file_time_type::clock::now();
        verilate();
        folder_.write("glue.hpp", glue_for(folder_.path(), source_, shape_));
        provide_runtime();
        make("unit.so");

        const std::set<std::string> files = files_read();
        const fs::path name = library_name(files);
        for (const std::string& file : files) {
            std::error_code gone;
            if (const auto changed = fs::last_write_time(file, gone);
                changed > began && changed < fs::file_time_type::clock::now()) {
                throw InputError{file + ": error: this file changed during the build; run again"};
            }
        }
        entry.put(name, read_file(folder_ / "unit.so"));
        entry.put("files", fmt::format("{}\n", fmt::join(files, "\n")));
        return entry.folder() / name;
    }

private:
    void verilate() const {
        for (const auto& [name, text] : callsim_embedded_harness()) {
            folder_.write(fs::path{name}.filename(), std::string{text});
        }
        Words command = our_flags(shape_);
        command.insert(command.begin(),
                       {"verilator", folder_ / "public.vlt", folder_ / "harness.cpp"});
        command.insert(command.end(), source_.arguments.begin(), source_.arguments.end());
        command.insert(command.end(), {"--prefix", "Vunit", "--Mdir", folder_.path(), "-o",
                                       "unit.so", "--skip-identical"});
        run_rtl_tool(command, source_);
    }

    std::string make(const std::string& target) const {
        const unsigned jobs = std::max(1U, std::thread::hardware_concurrency());
        return run_rtl_tool({"make", "--no-print-directory", "-C", folder_.path(),
                             fmt::format("-j{}", jobs), target},
                            source_);
    }

    /// Verilator's run-time library takes longer to compile than a model, so it is cached too.
    void provide_runtime() const {
        CacheEntry entry{"rtl/runtime-" +
                         digest_of({harness_digest(), make("describe-runtime"),
                                    run_rtl_tool({"verilator", "--version"}, source_)})};
        entry.lock();
        for (const fs::path& file : fs::directory_iterator{entry.folder()}) {
            if (file.extension() == ".o") {
                folder_.write(file.filename(), read_file(file));
            }
        }
        make("runtime");
        for (const fs::path& file : fs::directory_iterator{folder_.path()}) {
            if (file.extension() == ".o" && !fs::exists(entry.folder() / file.filename())) {
                entry.put(file.filename(), read_file(file));
            }
        }
    }

    [[nodiscard]] std::set<std::string> files_read() const {
        std::set<std::string> files;
        std::ifstream by_verilator{folder_ / "Vunit__verFiles.dat"};
        for (std::string line; std::getline(by_verilator, line);) {
            if (line.starts_with("S ")) {
                line.pop_back();
                files.insert(line.substr(line.rfind('"') + 1));
            }
        }
        // The compiler lists what the user's own C++ reads.
        for (const fs::path argument : source_.arguments) {
            std::ifstream by_compiler{folder_ / (argument.stem().string() + ".d")};
            for (std::string word; by_compiler >> word;) {
                if (word.starts_with('/')) {
                    files.insert(word);
                }
            }
        }
        std::erase_if(files, [this](const fs::path& file) {
            return file.parent_path() == folder_.path() ||
                   file.filename().string().starts_with("verilator_bin");
        });
        return files;
    }

    const RtlSource& source_;
    const RtlShape& shape_;
    ScratchFolder folder_;
};

} // namespace

fs::path library_for(const RtlSource& source, const RtlShape& shape) {
    Words parts = our_flags(shape);
    parts.insert(parts.end(), {source.digest, harness_digest()});
    CacheEntry entry{"rtl/model-" + digest_of(parts)};
    if (const auto library = library_in(entry)) {
        return *library;
    }
    entry.lock();
    // Another process may have built it meanwhile.
    if (const auto library = library_in(entry)) {
        return *library;
    }
    fmt::print(stderr, "Verilating {} at depth {}{}\n", shape.top, shape.depth,
               shape.counts_lines ? ", with line coverage" : "");
    return LibraryBuild{source, shape}.run(entry);
}

} // namespace callsim::cosim
