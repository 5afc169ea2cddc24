#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace callsim::samson {

/// What a cycle is charged to; docs/samson.md explains each.
enum class Cause : std::uint8_t {
    fetch,
    execute,
    memory,
    call,
    ret,
    static_chain,
    save,
    restore,
    spill,
    fill,
    context_switch,
    synchronise,
    wait_states,
    bus_wait,
    idle,
};

inline constexpr auto cause_names = std::to_array<std::string_view>(
    {"fetch", "execute", "memory", "call", "return", "static_chain", "save", "restore", "spill",
     "fill", "switch", "synchronise", "wait_states", "bus_wait", "idle"});

} // namespace callsim::samson
