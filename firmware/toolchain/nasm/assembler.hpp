#pragma once

#include "callsim/toolchain/image/image.hpp"
#include "callsim/toolchain/support/files.hpp"

/// Drives the host's nasm. The source and what it names with `%include` or `incbin` come through
/// the FileReader; a name is looked for beside the file that gives it, then beside the main file.
/// Every function throws InputError, with nasm's messages and their places. The caller sets
/// Image::machine.
namespace callsim::nasm {

/// A flat binary for the 8086, such as a .com program. It is placed at `base` plus its `org`, and
/// starts at its first byte. Instructions of later processors are errors.
Translation assemble_8086(const std::filesystem::path& path, std::uint64_t base,
                          const FileReader& read);

enum class ElfClass { elf32, elf64 };

struct Object {
    std::string bytes; ///< a relocatable ELF file, with source lines
    std::string listing;
    std::vector<std::string> warnings;
    std::string folder; ///< where nasm ran; it stands before each relative name in the source lines
};

Object assemble_object(const std::filesystem::path& path, ElfClass elf_class,
                       const FileReader& read);

/// A static Linux program that starts at `_start` or, with the C library, at `main`. `decode` is
/// given the executable's bytes: loaders::decode_elf, which the toolchain may not use itself.
Translation assemble_executable(const std::filesystem::path& path, ElfClass elf_class,
                                const FileReader& read,
                                const std::function<Image(std::string)>& decode);

} // namespace callsim::nasm
