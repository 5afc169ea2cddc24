#pragma once

#include "callsim/cpu/s360/cause.hpp"

namespace callsim::s360 {

/// Where the micro-program goes on: at a step of the same routine, at the start of a routine, or at
/// an exit.
using Link = std::uint8_t;
inline constexpr Link first_routine = 32;

/// The routines that the sequencer starts.
enum class Entry : Link {
    from_storage = first_routine,
    from_buffer,
    refill,
    fetch_at_iar,
    fetch_ahead,
    late_fetch,
    interruption,
};

/// From `done` on, they lead back to the sequencer.
enum class Exit : Link {
    next = 240, ///< to the next routine of the plan
    decode,     ///< to the first of the opcode's plan
    done,
    late,       ///< done, but SAR does not have the address of the next fetch
    no_handler, ///< the new PSW is all zeros
    teaching,   ///< an instruction that the supervisor carries out
    undefined,
};

/// What an opcode does once its first two halfwords have been taken.
struct Plan {
    std::array<Link, 6> links{}; ///< routines, and then an exit
    Cause cause = Cause::execute;
    bool forms_address = true; ///< false where the sum is a plain number, as in LA or a shift
};

const Plan& plan_of(unsigned opcode);

} // namespace callsim::s360
