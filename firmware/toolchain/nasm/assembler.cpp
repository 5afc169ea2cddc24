#include "callsim/toolchain/nasm/assembler.hpp"

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/gcc/compiler.hpp"
#include "callsim/toolchain/nasm/reports.hpp"
#include "callsim/toolchain/nasm/staging.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/processes.hpp"
#include "callsim/toolchain/support/products.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace callsim::nasm {
namespace {

using Words = std::vector<std::string>;

constexpr std::chrono::seconds time_limit{20};
constexpr std::size_t memory_limit = std::size_t{512} << 20;
constexpr std::uintmax_t largest_8086_image = 1 << 20;

/// A tool's messages, each starting with a place in the user's files.
Words messages_of(std::string_view text, const std::filesystem::path& source) {
    Words messages;
    while (!text.empty() && messages.size() < assembler::limits::reported_errors) {
        std::string_view line = take_line(text);
        bool has_place = true;
        for (const std::string_view own : {std::string_view{"nasm"}, {"ld"}, Staging::main_file}) {
            if (line.starts_with(own) && line.substr(own.size()).starts_with(": ")) {
                line.remove_prefix(own.size() + 2);
                has_place = false;
            }
        }
        messages.push_back((has_place ? "" : source.string() + ": ") + std::string{line});
    }
    return messages;
}

/// Runs nasm on the staged files, and returns its warnings.
Words run_nasm(const Staging& staging, const std::filesystem::path& source, Words options) {
    options.insert(options.begin(), {"nasm", std::string{Staging::main_file}, "-o", "output", "-l",
                                     "listing", "--limit-lines", "4000000"});
    const HostResult result = run_host_tool(
        {options, "", staging.folder().path(), time_limit, memory_limit}, "nasm", source);
    Words messages = messages_of(result.err, source);
    if (!result.succeeded()) {
        throw InputError{fmt::to_string(fmt::join(messages, "\n"))};
    }
    return messages;
}

std::string product(const Staging& staging, const char* name, const std::filesystem::path& source) {
    return read_product(staging.folder() / name, source);
}

void require_size(const Staging& staging, const std::filesystem::path& source,
                  std::uintmax_t limit) {
    const std::uintmax_t size = std::filesystem::file_size(staging.folder() / "output");
    if (size == 0) {
        throw InputError{source.string() + ": error: the program has no code or data"};
    }
    if (size > limit) {
        throw InputError{fmt::format("{}: error: the program is larger than the limit of {} MiB",
                                     source.string(), limit >> 20)};
    }
}

std::string link_object(const std::string& object, ElfClass elf_class,
                        const std::filesystem::path& source) {
    const bool is_narrow = elf_class == ElfClass::elf32;
    const ScratchFolder folder;
    folder.write("program.o", object);
    const Words command = {"ld",
                           "-m",
                           is_narrow ? "elf_i386" : "elf_x86_64",
                           "--require-defined=_start",
                           "-o",
                           "program",
                           "program.o"};
    const HostResult result =
        run_host_tool({command, "", folder.path(), time_limit, memory_limit}, "binutils", source);
    if (result.succeeded()) {
        return read_product(folder / "program", source);
    }
    using namespace std::string_view_literals;
    const std::string advice =
        "a program needs \"global _start\" or, to have the C library, \"global main\"";
    try {
        if (object.find("\0main\0"sv) != std::string::npos) {
            return gcc::link(source, is_narrow ? 32 : 64, object).bytes;
        }
    } catch (const InputError& error) {
        throw InputError{fmt::format("{}\n{}: note: {}", error.what(), source.string(), advice)};
    }
    throw InputError{fmt::format("{}: error: cannot link; {}\n{}", source.string(), advice,
                                 fmt::join(messages_of(result.err, source), "\n"))};
}

} // namespace

Translation assemble_8086(const std::filesystem::path& path, std::uint64_t base,
                          const FileReader& read) {
    const Staging staging{path, read};
    Words options = {"-f", "bin", "--before", "cpu 8086"};
    Translation translation;
    translation.warnings = run_nasm(staging, path, options);
    translation.listing = tidy_listing(product(staging, "listing", path));
    require_size(staging, path, largest_8086_image);
    const std::string bytes = product(staging, "output", path);

    // A flat binary has no room for symbols or lines, so a second run reports them.
    options.insert(options.end(), {"-Lef", "--before", "[map sections symbols map]"});
    run_nasm(staging, path, options);
    const Map map = read_map(product(staging, "map", path), base);
    Image& image = translation.image;
    image.entry = map.origin;
    image.segments = {{map.origin, {bytes.begin(), bytes.end()}}};
    image.symbols = map.symbols;
    std::uint64_t end = 0;
    for (const auto& [name, section] : map.sections) {
        end = std::max(end, section.start + section.length);
    }
    if (end > map.origin + bytes.size()) {
        image.symbols.push_back({"_end", end}); // as a linker names the end of .bss
    }
    add_source_lines(image, product(staging, "listing", path), map);
    return translation;
}

Object assemble_object(const std::filesystem::path& path, ElfClass elf_class,
                       const FileReader& read) {
    const Staging staging{path, read};
    Words warnings = run_nasm(staging, path,
                              {"-f", elf_class == ElfClass::elf32 ? "elf32" : "elf64", "-gdwarf"});
    require_size(staging, path, max_input_bytes);
    return {product(staging, "output", path), tidy_listing(product(staging, "listing", path)),
            std::move(warnings), staging.folder().path().string() + "/"};
}

Translation assemble_executable(const std::filesystem::path& path, ElfClass elf_class,
                                const FileReader& read,
                                const std::function<Image(std::string)>& decode) {
    Object object = assemble_object(path, elf_class, read);
    Image image = decode(link_object(object.bytes, elf_class, path));
    for (std::string& file : image.files) {
        if (file.starts_with(object.folder)) {
            file.erase(0, file.find_first_not_of('/', object.folder.size()));
        }
    }
    return {std::move(image), std::move(object.listing), std::move(object.warnings)};
}

} // namespace callsim::nasm
