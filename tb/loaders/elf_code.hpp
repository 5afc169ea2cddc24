#pragma once

#include "callsim/toolchain/image/image.hpp"

#include <map>

struct Elf;
struct Dwarf_CFI_s;

namespace callsim::loaders {

/// Where a file of an ELF type is loaded: a position-independent one has no address of its own.
std::uint64_t load_bias(unsigned elf_type);

/// An ELF file for x86 that starts elsewhere.
std::string with_entry(std::string file, std::uint64_t entry);

/// What an ELF file for x86 tells of its code. Addresses are those of the loaded program. A table
/// that is missing or corrupt tells nothing.
class ElfCode {
public:
    explicit ElfCode(std::string file);

    [[nodiscard]] std::vector<Image::Extent> executable_ranges() const;
    /// The ranges of the unwind table that begin with only a return address on the stack.
    [[nodiscard]] std::vector<Image::Extent> unwound_procedures() const;
    /// Whether the unwind table has a register, by its DWARF number, saved at an instruction.
    [[nodiscard]] std::optional<bool> is_saved(int dwarf_register, std::uint64_t at) const;
    /// Each jump to a function that the C library chooses at the start, with the address of the
    /// routine that chooses it.
    [[nodiscard]] std::map<std::uint64_t, std::uint64_t> stubs() const;

private:
    struct Section;

    [[nodiscard]] std::vector<Section> sections() const;
    [[nodiscard]] bool begins_procedure(std::uint64_t at) const;

    std::string file_;
    std::unique_ptr<Elf, int (*)(Elf*)> elf_;
    std::unique_ptr<Dwarf_CFI_s, int (*)(Dwarf_CFI_s*)> unwinding_;
    std::uint64_t bias_ = 0;
    bool is_long_ = false;
};

} // namespace callsim::loaders
