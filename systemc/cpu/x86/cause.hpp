#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace callsim::x86 {

/// What a clock of the execute stage is charged to; docs/x86.md explains each.
enum class Cause : std::uint8_t {
    execute,
    stack,
    frame,
    call,
    ret,
    system_call,
    taken_branch,
    address_interlock,
    index,
    displacement_immediate,
    partial_register,
    prefix,
    misaligned,
    code_store,
    fetch,
    wait_states,
    bus_wait,
};

inline constexpr auto cause_names = std::to_array<std::string_view>(
    {"execute", "stack", "frame", "call", "return", "system_call", "taken_branch",
     "address_interlock", "index", "displacement_immediate", "partial_register", "prefix",
     "misaligned", "code_store", "fetch", "wait_states", "bus_wait"});

} // namespace callsim::x86
