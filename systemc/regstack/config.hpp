#pragma once

#include "callsim/regstack/ports.hpp"
#include "callsim/sim/units.hpp"

#include <array>
#include <string>

namespace callsim::regstack {

/// What a policy is made from. All are numbers of registers.
struct Tuning {
    unsigned block = 4;
    unsigned low_watermark = 8;
    unsigned high_watermark = 12;
};

/// The unit with a file of flip-flops, or the one with block RAM. docs/regstack-pipelined.md has
/// the differences.
enum class Design : std::uint8_t { plain, pipelined };

inline constexpr std::array<std::string_view, 2> design_names = {"plain", "pipelined"};

struct Config {
    std::string name = "stack";
    unsigned registers = 16;
    unsigned width = 32; ///< in bits, up to 64
    std::string policy = "lazy";
    Tuning tuning{};
    bool skip_unchanged = false; ///< do not store a word that is as it was filled
    Cycles word_cycles = 4;      ///< a transfer's length, before the waits that its target adds
    Design design = Design::plain;
};

/// The memory that a stack spills to, from `base` upwards and below `limit`.
struct Area {
    Address base = 0;
    Address limit = 0;
};

} // namespace callsim::regstack
