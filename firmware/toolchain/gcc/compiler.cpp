#include "callsim/toolchain/gcc/compiler.hpp"

#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/processes.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>

/// Made by cmake/Embed.cmake.
std::map<std::string_view, std::string_view> callsim_embedded_c_library();

namespace callsim::gcc {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

constexpr std::chrono::seconds time_limit{120};
constexpr std::size_t memory_limit = std::size_t{2} << 30;
constexpr std::size_t most_message_lines = 60;

Words split_flags(const std::string& flags) {
    std::istringstream stream{flags};
    Words words;
    for (std::string word; stream >> std::quoted(word);) {
        words.push_back(word);
    }
    return words;
}

/// The files of make rules, without the first one's target.
Words prerequisites_in(std::string_view rule) {
    Words files{1};
    for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
        const std::string_view pair = rule.substr(at, 2);
        if (pair == "\\ " || pair == "\\#" || pair == "$$") {
            files.back() += rule[++at];
        } else if (pair == "\\\n" || rule[at] == ' ' || rule[at] == '\n') {
            files.emplace_back();
        } else {
            files.back() += rule[at];
        }
    }
    std::erase(files, "");
    return files;
}

/// What may be the names of files, as in "@flags", "-Tscript", "-specs=specs" and "-Wl,-T,script".
Words names_in_flags(const Words& flags) {
    Words names;
    for (const std::string& flag : flags) {
        names.push_back(flag.substr(flag.starts_with("-T") ? 2 : flag.starts_with('@') ? 1 : 0));
        std::istringstream parts{flag.starts_with("-D") ? "" : flag};
        for (std::string part; std::getline(parts, part, ',');) {
            names.push_back(part.substr(part.find('=') + 1));
        }
    }
    return names;
}

std::string line_directive(const fs::path& path) {
    std::string name;
    for (const unsigned char letter : path.string()) {
        // gcc crashes at a __FILE__ that holds a carriage return.
        name += letter == '\r' ? " " : fmt::format("\\{:03o}", letter);
    }
    return "#line 1 \"" + name + "\"\n";
}

std::string hint_for(std::string_view messages) {
    const auto mentions = [messages](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(parts, [messages](std::string_view part) {
            return messages.find(part) != std::string_view::npos;
        });
    };
    if (mentions({"SSE", "x87", "df3'", "df2'", "sf3'", "sf2'", "`__float", "`__fix"})) {
        return "; this machine has no floating point, so use integers";
    }
    if (mentions({"undefined reference", ".h: No such file"})) {
        return "; only the small C library of docs/x86.md is there, and further source files go in "
               "gcc.flags";
    }
    return "";
}

/// One program's files, and the two runs of gcc that build it.
class Build {
public:
    Build(fs::path source, unsigned bits, const std::string& flags)
        : source_{std::move(source)}, bits_{bits}, flags_{split_flags(flags)} {
        std::erase(flags_, "-pipe"); // it would feed the list of headers to the assembler
    }

    /// Machine options can change the calling convention, so the library takes the user's.
    void compile_library() const {
        fs::create_directories(folder_ / "library/include");
        for (const auto& [name, text] : callsim_embedded_c_library()) {
            folder_.write(fs::path{"library"} / name, std::string{text});
        }
        Words options = {"-O1",
                         "-ffreestanding",
                         "-ffunction-sections",
                         "-fdata-sections",
                         "-c",
                         folder_ / "library/library.c"};
        std::ranges::copy_if(flags_, std::back_inserter(options),
                             [](const std::string& flag) { return flag.starts_with("-m"); });
        // Its assembly language is AT&T's.
        options.insert(options.end(), {"-masm=att", "-o", folder_ / "library.o"});
        warnings_of(run_gcc(options));
    }

    Executable compile_program(const FileReader& read) const {
        fs::create_directory(folder_ / "source");
        const std::string text = read(source_);
        const fs::path copy =
            folder_.write(fs::path{"source"} / source_.filename(),
                          line_directive(source_) + std::string{plain_text(text, source_)});
        const fs::path listing = folder_.write("listing", "");
        Words options = {"-g", "-iquote", source_.has_parent_path() ? source_.parent_path() : "."};
        options.insert(options.end(), flags_.begin(), flags_.end());
        options.insert(options.end(),
                       {"-x",          "c",
                        copy,          "-x",
                        "none",        folder_ / "library.o",
                        "-static",     "-nostdlib",
                        "-no-pie",     "-Wl,--gc-sections,--build-id=none,-z,noexecstack",
                        "-Xassembler", "-adln=" + listing.string(),
                        "-MD",         "-MT",
                        "program",     "-MF",
                        "-",           "-Wl,--trace",
                        "-o",          folder_.write("program", "")});
        const HostResult result = run_gcc(options);
        read_inputs(result, read);
        Words warnings = warnings_of(result);
        return {read_file(folder_ / "program"), read_file(listing), std::move(warnings)};
    }

private:
    /// Reading what gcc read makes the files known as inputs, which no output may overwrite. Its
    /// output has a make rule for each source, and then the linker's files.
    void read_inputs(const HostResult& result, const FileReader& read) const {
        for (const Words& names : {prerequisites_in(result.out), names_in_flags(flags_)}) {
            for (const std::string& name : names) {
                if (std::error_code absent; fs::is_regular_file(name, absent) &&
                                            !name.starts_with(folder_.path().string())) {
                    make_known(name, read);
                }
            }
        }
    }

    /// A reader need not have the host's own files, such as its headers, which gcc found by itself.
    static void make_known(const std::string& name, const FileReader& read) {
        try {
            read(name);
        } catch (const InputError&) {
            return;
        }
    }

    HostResult run_gcc(const Words& options) const {
        Words command = {"gcc",
                         fmt::format("-m{}", bits_),
                         "-mgeneral-regs-only",
                         "-fno-pie",
                         "-fno-stack-protector",
                         "-fcf-protection=none",
                         "-fno-asynchronous-unwind-tables",
                         "-fmax-errors=20",
                         "-nostdinc",
                         "-isystem",
                         folder_ / "library/include",
                         "-iwithprefix",
                         "include"};
        command.insert(command.end(), options.begin(), options.end());
        return run_host_tool({command, "", {}, time_limit, memory_limit}, "gcc", source_);
    }

    /// Throws InputError if gcc failed.
    Words warnings_of(const HostResult& result) const {
        Words lines;
        for (std::string_view rest = result.err;
             !rest.empty() && lines.size() < most_message_lines;) {
            lines.emplace_back(take_line(rest));
        }
        if (!result.succeeded()) {
            lines.push_back(fmt::format("{}: error: gcc cannot build this program{}",
                                        source_.string(), hint_for(result.err)));
            throw InputError{fmt::to_string(fmt::join(lines, "\n"))};
        }
        return lines;
    }

    fs::path source_;
    unsigned bits_;
    Words flags_;
    ScratchFolder folder_;
};

} // namespace

Executable compile(const fs::path& path, unsigned bits, const std::string& flags,
                   const FileReader& read) {
    const Build build{path, bits, flags};
    build.compile_library();
    return build.compile_program(read);
}

} // namespace callsim::gcc
