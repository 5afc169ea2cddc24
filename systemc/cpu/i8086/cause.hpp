#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace callsim::i8086 {

/// What the execution unit is doing in a clock.
enum class Cause : std::uint8_t {
    fetch,       ///< waiting for a byte while the queue is empty, or for a fetch to end
    decode,      ///< taking prefixes, the opcode and the ModRM byte
    address,     ///< the steps that form an effective address
    execute,     ///< the steps of the operation itself
    linkage,     ///< the steps of CALL and RET
    interrupt,   ///< the steps that enter and leave an interrupt
    memory,      ///< waiting for its own transfer
    wait_states, ///< the part of any wait that a slow target added
    bus_wait,    ///< waiting while another master has the bus
    idle,        ///< HLT
};

inline constexpr std::array<std::string_view, 10> cause_names = {
    "fetch",     "decode", "address",     "execute",  "linkage",
    "interrupt", "memory", "wait_states", "bus_wait", "idle"};

} // namespace callsim::i8086
