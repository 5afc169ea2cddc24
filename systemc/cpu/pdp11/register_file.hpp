#pragma once

#include "callsim/cpu/pdp11/isa/instructions.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/reset_state.hpp"

#include <array>
#include <deque>

namespace callsim::pdp11 {

enum StatusBit : Word {
    carry_bit = 0001,
    overflow_bit = 0002,
    zero_bit = 0004,
    negative_bit = 0010,
    trace_bit = 0020,
    mask_bit = 0200, ///< the VM1's only level of priority
};

/// After the eight general registers come the status word and the micro-program's own two.
inline constexpr unsigned psw_register = 8;
inline constexpr unsigned latch_register = 9;
inline constexpr unsigned vector_register = 10;

class RegisterFile : public sc_core::sc_module {
public:
    static constexpr std::array<std::string_view, 11> names = {
        "r0", "r1", "r2", "r3", "r4", "r5", "sp", "pc", "psw", "latch", "vector"};

    explicit RegisterFile(const sc_core::sc_module_name& name);

    [[nodiscard]] Word read(unsigned index) const { return values_[index]; }
    void write(unsigned index, Word value) {
        values_[index] = index == psw_register ? value & 0377 : value;
    }

    /// Brings the probes up to date.
    void show(Cycles now);

private:
    std::array<Word, names.size()> values_{};
    ResetState state_{values_};
    std::array<int, names.size()> shown_{};
    std::deque<Probe> probes_;
};

} // namespace callsim::pdp11
