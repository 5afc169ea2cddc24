#pragma once

#include "callsim/bus/range.hpp"
#include "callsim/cpu/x86/isa/instruction.hpp"

#include <random>

namespace callsim::x86 {

inline constexpr Range random_code{0x1000, 0x1000};
inline constexpr Range random_data{0x2000, 0x2000};

/// One instruction, and the registers that it starts with.
struct Trial {
    std::vector<std::uint8_t> bytes;
    Instruction instruction;
    std::array<Word, 16> registers{};
    Word flags = 0;
    Word undefined_flags = 0;
};

/// Random bytes that decode as something we model, with addresses aimed at `random_data`. No
/// operation comes up much more often than the others.
class RandomInstructions {
public:
    RandomInstructions(Mode mode, unsigned seed) : mode_{mode}, random_{seed} {}

    Trial next();
    Word value();

private:
    bool one_in(unsigned count) { return random_() % count == 0; }
    std::uint8_t byte() { return static_cast<std::uint8_t>(random_()); }
    std::vector<std::uint8_t> opcode();
    std::vector<std::uint8_t> encoding();
    void choose_registers(Trial& trial);

    Mode mode_;
    std::mt19937_64 random_;
    std::array<unsigned, op_count> counts_{};
    unsigned total_ = 0;
};

} // namespace callsim::x86
