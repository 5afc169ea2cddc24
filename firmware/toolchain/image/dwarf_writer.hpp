#pragma once

#include "callsim/toolchain/image/elf_machines.hpp"
#include "callsim/toolchain/image/image.hpp"

namespace callsim {

/// The least DWARF 4 from which addr2line and debuggers find source lines.
struct DwarfSections {
    std::string abbrev;
    std::string info;
    std::string line;
};

/// The image is flattened and has lines.
DwarfSections encode_dwarf(const Image& image, const ElfMachine& machine);

} // namespace callsim
