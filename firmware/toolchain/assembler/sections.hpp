#pragma once

#include "callsim/toolchain/assembler/value.hpp"

#include <string>
#include <unordered_map>
#include <vector>

namespace callsim::assembler {

/// Where a machine's programs go.
struct MemoryLayout {
    std::uint64_t origin;    ///< of code that names no address
    std::uint64_t alignment; ///< of each relocatable section
    std::uint64_t size;      ///< of the address space
};

/// The location counters of one pass, and the linker's job of placing relocatable sections.
class Sections {
public:
    static constexpr SectionId absolute = 0;
    static constexpr SectionId unnamed = 1; ///< relocatable, and where a program starts out

    /// `bases` is what place() gave in the pass before.
    Sections(const MemoryLayout& layout, std::vector<std::uint64_t> bases);

    /// Finds or makes a section.
    SectionId named(const std::string& name, bool is_absolute);
    void select(SectionId section);
    [[nodiscard]] SectionId current() const { return current_; }

    [[nodiscard]] std::uint64_t address() const { return sections_[current_].address; }
    [[nodiscard]] Value location() const;
    void advance(std::uint64_t bytes);
    /// A plain number is an absolute address. An address is a move within its own section, and
    /// reserves what it passes over. False, with nothing done, if it lies before that section.
    bool move_to(const Value& target);

    /// The start of each section. Relocatable ones follow all absolute code, in order of first
    /// use; but the unnamed one stays at the origin if it has room there.
    [[nodiscard]] std::vector<std::uint64_t> place() const;

private:
    struct Section {
        bool is_absolute;
        std::uint64_t base;
        std::uint64_t address;
        std::uint64_t end;
    };

    SectionId add(bool is_absolute);

    MemoryLayout layout_;
    std::vector<std::uint64_t> bases_;
    std::vector<Section> sections_;
    std::unordered_map<std::string, SectionId> ids_;
    SectionId current_ = unnamed;
    std::uint64_t room_end_; ///< absolute code leaves the addresses from the origin to here free
};

} // namespace callsim::assembler
