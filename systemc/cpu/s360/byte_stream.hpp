#pragma once

#include "callsim/cpu/s360/datapath.hpp"

namespace callsim::s360 {

// Fields a byte in each step, for the supervisor. Clear the mover first.

inline Byte take_byte(Datapath& d, Word address) {
    if (!d.mover.holds_source(address)) {
        d.read_source(address);
    }
    d.step("take a byte");
    return d.mover.source_byte(address);
}

/// From left to right; a word is stored once it is complete.
inline void make_byte(Datapath& d, Word address, unsigned byte, bool is_last) {
    d.mover.put(address, byte);
    d.step("make a byte");
    if (is_last || address % 4 == 3) {
        d.store_result();
    }
}

} // namespace callsim::s360
