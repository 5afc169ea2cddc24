#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace callsim::pdp11 {

enum class Cause : std::uint8_t {
    fetch,       ///< requesting an opcode, and waiting for it
    decode,      ///< the decode steps
    address,     ///< the steps that form addresses and bring operands
    execute,     ///< the steps of the operation itself
    linkage,     ///< the steps of JSR, RTS and MARK
    trap,        ///< the steps that enter and leave a trap or an interrupt
    memory,      ///< waiting for an operand's transfer
    wait_states, ///< the part of any wait that a slow target added
    bus_wait,    ///< waiting while another master has the bus
    timeout,     ///< waiting for a reply that never comes
    idle,        ///< WAIT and RESET
};

inline constexpr std::array<std::string_view, 11> cause_names = {
    "fetch",  "decode",      "address",  "execute", "linkage", "trap",
    "memory", "wait_states", "bus_wait", "timeout", "idle"};

} // namespace callsim::pdp11
