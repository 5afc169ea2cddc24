#pragma once

#include "callsim/boards/x86/linux/call.hpp"

#include <map>

namespace callsim::x86::kernel {

/// The parts of RAM that neither the program, its heap, its mappings nor its stack take. There is
/// no paging, so a mapping is a range of RAM. What is free reads as zero.
class FreeMemory {
public:
    explicit FreeMemory(const GuestMemory& memory) : memory_{memory} {}

    /// Adds RAM that has never been used.
    void add_arena(Range arena);
    [[nodiscard]] bool is_in_arena(Range range) const;

    [[nodiscard]] bool is_free(Range range) const;
    /// The highest free pages that are enough.
    [[nodiscard]] std::optional<Address> find(Address bytes) const;
    void take(Range range);
    /// Ignores what lies outside the arenas.
    void give_back(Range range);

private:
    void insert(Range range);

    const GuestMemory& memory_;
    std::vector<Range> arenas_;
    std::map<Address, Address> free_; ///< each range's end, by its start
};

} // namespace callsim::x86::kernel
