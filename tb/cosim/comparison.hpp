#pragma once

#include "callsim/regstack/ports.hpp"
#include "callsim/sim/units.hpp"

#include <systemc>

namespace callsim::cosim {

struct Outputs {
    regstack::Status status;
    regstack::Answer answer;
};

/// Compares outputs of one unit in one cycle, and throws Mismatch at the first that differs.
struct Comparison {
    const sc_core::sc_object& unit;
    Cycles cycle;

    template <typename Value>
    void check(const char* signal, Value model, Value rtl) const {
        if (model != rtl) [[unlikely]] {
            fail(signal, static_cast<std::uint64_t>(model), static_cast<std::uint64_t>(rtl));
        }
    }

    /// Every output that the contract defines in such a cycle.
    void check(const regstack::Inputs& inputs, const Outputs& model, const Outputs& rtl) const;

    /// Those of a ready unit that follow its inputs.
    void check(const regstack::Inputs& inputs, const regstack::Answer& model,
               const regstack::Answer& rtl) const;

    [[noreturn]] void fail(const char* signal, std::uint64_t model, std::uint64_t rtl) const;
};

} // namespace callsim::cosim
