#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace callsim::s360 {

/// What a cycle is charged to; docs/s360.md explains each.
enum class Cause : std::uint8_t {
    execute,
    branch,
    refetch,
    call,
    ret,
    save,
    restore,
    base_load,
    interruption,
    supervisor,
    wait_states,
    bus_wait,
    idle,
};

inline constexpr auto cause_names = std::to_array<std::string_view>(
    {"execute", "branch", "refetch", "call", "return", "save", "restore", "base_load",
     "interruption", "supervisor", "wait_states", "bus_wait", "idle"});

} // namespace callsim::s360
