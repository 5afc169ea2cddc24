#pragma once

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/testing_runs/runs.hpp"

namespace callsim::s360 {

/// Storage from address 0, big-endian.
struct Storage {
    std::vector<Byte> bytes;

    explicit Storage(std::size_t size) : bytes(size) {}

    void put(Word address, Double value, unsigned size = 4);
    /// Returns the address after the last byte. Blanks are ignored.
    Word put_hex(Word address, std::string_view hex);
    [[nodiscard]] Double get(Word address, unsigned size = 4) const;

    /// As a program that starts at the address.
    [[nodiscard]] Program program(Word entry) const;
    void read_from(Board& board) { board.peek(0, bytes); }
};

} // namespace callsim::s360
