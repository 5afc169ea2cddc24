#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace callsim::pascal {

/// A back end numbers its registers from 0, which takes a call's result.
using Register = int;
inline constexpr Register no_register = -1;

/// A bit for each register.
using RegisterSet = std::uint64_t;
inline constexpr RegisterSet any_register = ~RegisterSet{0};

constexpr RegisterSet only(Register reg) {
    return reg == no_register ? 0 : RegisterSet{1} << reg;
}

/// The registers from `first` up to, but without, `end`.
constexpr RegisterSet register_range(Register first, Register end) {
    return first < end ? only(end) - only(first) : 0;
}

/// What the allocator knows of a convention's registers. Those that a caller saves come first.
struct RegisterRules {
    std::span<const std::string_view> names{};
    RegisterSet callee_saved = 0;
    RegisterSet always_saved = 0; ///< of those, the ones that cost nothing more to use
    double saving_cost = 2;       ///< of any other, in accesses to memory
    /// Where a value of each Bank may live.
    std::array<RegisterSet, 3> of_bank{any_register, any_register, any_register};

    std::span<const Register> arguments{}; ///< further ones are passed in memory
    Register link = no_register;           ///< without one, the static link is too
    /// It holds variables in a procedure that can reach its frame by the stack pointer.
    Register frame_pointer = no_register;

    RegisterSet addressing = any_register; ///< can be the base of an address
    RegisterSet bytes = any_register;      ///< can be stored as a byte
    std::int64_t largest_scale = 0;        ///< of an index register; 0 if there is none
    bool adds_by_address = false;          ///< load_address can add integers
};

/// All that the shared part knows of a machine and its convention.
struct Target {
    std::string_view machine;
    std::int64_t word_bytes;
    std::int64_t memory_bytes; ///< no variable, frame or image may be larger
    unsigned registers;        ///< that one tree may use; at least 3

    bool has_checks = true;
    bool has_negative_offsets = true; ///< else an index has its lower bound taken off at run time
    bool has_display = false;         ///< the back end reaches every frame's variables by itself
    bool stacks_extras = false;       ///< else they go in the caller's frame, by address and count
    bool is_stack_machine = false;    ///< calls may stand anywhere in a tree
    bool has_reals = false;
    bool has_processes = false;

    bool optimizes = false;          ///< else every variable lives in memory
    bool has_link_variables = false; ///< outer frames are reached through Procedure::link
    /// These take registers of their own, so no other value may be held while they run.
    bool has_fixed_division = false;
    bool has_fixed_multiplication = false;
    int most_factor_bits = 1; ///< a constant with this many ones multiplies by shifts and additions
    unsigned loop_depth = 0;  ///< how many for statements, one within another, stay instructions
    RegisterRules rules{};
    bool has_x87 = false; ///< without this or `has_reals`, the library computes with reals
    bool is_big_endian = false;

    [[nodiscard]] std::int64_t maxint() const { return INT64_MAX >> (64 - 8 * word_bytes); }
    [[nodiscard]] std::int64_t least_integer() const { return -maxint() - 1; }
    [[nodiscard]] std::int64_t whole_words(std::int64_t bytes) const {
        return (bytes + word_bytes - 1) / word_bytes * word_bytes;
    }
};

} // namespace callsim::pascal
