#include "callsim/toolchain/gcc/compiler.hpp"

#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/processes.hpp"
#include "callsim/toolchain/support/products.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iomanip>
#include <map>
#include <set>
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

bool mentions(std::string_view messages, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [messages](std::string_view part) {
        return messages.find(part) != std::string_view::npos;
    });
}

std::string_view hint_for(std::string_view messages, Library library) {
    if (library == Library::system) {
        return mentions(messages, {"bits/libc-header-start.h", "stubs-32.h", "crt1.o: No such",
                                   "cannot find -lgcc", "cannot find -lc:", "asm/errno.h"})
                   ? "; install the static C library (for x86-32, Debian's gcc-multilib), or set "
                     "gcc.libc=minimal"
               : mentions(messages, {"undefined reference"})
                   ? "; further source files and libraries go in gcc.flags"
                   : "";
    }
    if (mentions(messages, {"SSE", "x87", "df3'", "df2'", "sf3'", "sf2'", "`__float", "`__fix"})) {
        return "; the minimal C library has no floating point";
    }
    return mentions(messages, {"undefined reference", ".h: No such file"})
               ? "; only the minimal C library of docs/x86.md is there, and further source files "
                 "go in gcc.flags"
               : "";
}

bool needs_minimal_library(const std::string& flag) {
    return (flag.starts_with("-mregparm=") && flag != "-mregparm=0") || flag == "-mrtd" ||
           flag == "-mabi=ms" || flag == "-nostdlib";
}

/// One program's files, and the runs of gcc that build it.
class Build {
public:
    Build(fs::path source, unsigned bits, const std::string& flags, Library library)
        : source_{std::move(source)}, bits_{bits}, flags_{split_flags(flags)},
          library_{std::ranges::any_of(flags_, needs_minimal_library) ? Library::minimal
                                                                      : library} {
        std::erase(flags_, "-pipe"); // it would feed the list of headers to the assembler
    }

    Executable compile_program(const FileReader& read) {
        const std::string text = read(source_);
        const fs::path copy =
            folder_.write(fs::path{"source"} / source_.filename(),
                          line_directive(source_) + std::string{plain_text(text, source_)});
        HostResult result = compile_copy(copy);
        if (!result.succeeded() && library_ == Library::system &&
            mentions(result.err, {"`_start'"})) {
            library_ = Library::minimal;
            result = compile_copy(copy);
        }
        read_inputs(result, read);
        Words warnings = warnings_of(result);
        return {read_product(folder_ / "program", source_),
                read_product(folder_ / "listing", source_), std::move(warnings)};
    }

    [[nodiscard]] Executable link_object(const std::string& object) const {
        Words warnings = warnings_of(link({folder_.write("program.o", object)}));
        return {read_product(folder_ / "program", source_), {}, std::move(warnings)};
    }

private:
    [[nodiscard]] HostResult compile_copy(const fs::path& copy) const {
        const fs::path home = source_.has_parent_path() ? source_.parent_path() : ".";
        Words options = {"-g", "-iquote", home, "-x", "c", copy, "-x", "none"};
        if (home.string().find('=') == std::string::npos) { // gcc would split the option there
            options.push_back("-fdebug-prefix-map=" + copy.parent_path().string() + "=" +
                              home.string());
        }
        options.insert(options.end(), flags_.begin(), flags_.end());
        options.insert(options.end(),
                       {"-Xassembler", "-adln=" + folder_.write("listing", "").string(), "-MD",
                        "-MT", "program", "-MF", "-", "-Wl,--trace"});
        return link(options);
    }

    [[nodiscard]] HostResult link(Words options) const {
        // ld would put a 32-bit program in the middle of RAM, which leaves no room for a large
        // array.
        options.insert(options.begin(), {"-static", "-no-pie", "-Wl,-Ttext-segment=0x400000",
                                         "-Wl,--build-id=none,-z,noexecstack"});
        options.insert(options.end(), {"-o", folder_.write("program", ""), "-x", "none"});
        if (library_ == Library::minimal) {
            compile_library();
            options.insert(options.end(),
                           {folder_ / "library.o", "-nostdlib", "-Wl,--gc-sections"});
        } else {
            options.emplace_back("-lm");
        }
        return run_gcc(options);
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

    /// Reading what gcc read makes the files known as inputs, which no output may overwrite. Its
    /// output has a make rule for each source, and then the linker's files.
    void read_inputs(const HostResult& result, const FileReader& read) const {
        for (const Words& names : {prerequisites_in(result.out), names_in_flags(flags_)}) {
            for (const std::string& name : std::set<std::string>{names.begin(), names.end()}) {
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
                         "-fno-pie",
                         "-fno-stack-protector",
                         "-fcf-protection=none",
                         "-fmax-errors=20"};
        if (library_ == Library::minimal) {
            command.insert(command.end(), {"-mgeneral-regs-only", "-nostdinc", "-isystem",
                                           folder_ / "library/include", "-iwithprefix", "include"});
        }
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
                                        source_.string(), hint_for(result.err, library_)));
            throw InputError{fmt::to_string(fmt::join(lines, "\n"))};
        }
        return lines;
    }

    fs::path source_;
    unsigned bits_;
    Words flags_;
    Library library_;
    ScratchFolder folder_;
};

} // namespace

Executable compile(const fs::path& path, unsigned bits, const std::string& flags, Library library,
                   const FileReader& read) {
    return Build{path, bits, flags, library}.compile_program(read);
}

Executable compile(const fs::path& path, unsigned bits, const std::string& flags,
                   const FileReader& read) {
    return compile(path, bits, flags, Library::minimal, read);
}

Executable link(const fs::path& path, unsigned bits, const std::string& object) {
    return Build{path, bits, "", Library::system}.link_object(object);
}

} // namespace callsim::gcc
