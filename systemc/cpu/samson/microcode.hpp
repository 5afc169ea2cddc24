#pragma once

#include "callsim/cpu/samson/microcode_calls.hpp"
#include "callsim/cpu/samson/microcode_jumps.hpp"
#include "callsim/cpu/samson/microcode_memory.hpp"
#include "callsim/cpu/samson/microcode_processes.hpp"

namespace callsim::samson::micro {

/// The micro-program, which the listing, the trace and the run all read.
inline constexpr Tables tables = [] {
    Tables all;
    arithmetic_routines(all);
    memory_routines(all);
    jump_routines(all);
    process_routines(all);
    call_routines(all);
    return all;
}();

constexpr std::size_t routine_named(std::string_view name) {
    std::size_t number = encodings.size();
    while (tables.routines.at(number).name != name) {
        ++number;
    }
    return number;
}

/// Each routine as the host's code, in which the compiler has dropped all that its steps do not do.
samson::Routine compiled(std::size_t number);

} // namespace callsim::samson::micro
