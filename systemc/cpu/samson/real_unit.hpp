#pragma once

#include "callsim/cpu/samson/isa/formats.hpp"
#include "callsim/sim/probe.hpp"

#include <string>

namespace callsim::samson {

/// The IEEE 754 double-precision unit. Operands and results are bit patterns.
class RealUnit : public sc_core::sc_module {
public:
    enum class Function {
        add,
        subtract,
        multiply,
        divide,
        negate,
        absolute,
        square_root,
        order, ///< gives the integer -1, 0 or 1
        from_integer,
        truncate,
        round,
    };

    explicit RealUnit(const sc_core::sc_module_name& name) : sc_module{name} {}

    /// It goes through a significand at the ALU's pace, and then normalises.
    static constexpr Cycles cycles_of(Function function) {
        constexpr Cycles significand = 56;
        switch (function) {
        case Function::negate:
        case Function::absolute:
        case Function::order:
            return 1;
        case Function::multiply:
            return significand / 8 + 1;
        case Function::divide:
        case Function::square_root:
            return significand / 2 + 1;
        default:
            return 2;
        }
    }

    /// Throws Fault where the result would not be finite, or not fit an integer.
    std::uint64_t operate(Function function, std::uint64_t a, std::uint64_t b);

    /// Brings the probes up to date, and returns the operation since the last call, if any.
    std::string show(Cycles now);
    /// The same without the text; false if there was no operation.
    bool show_probes(Cycles now);

private:
    std::uint64_t a_ = 0;
    std::uint64_t b_ = 0;
    std::uint64_t result_ = 0;
    bool is_fresh_ = false;

    Probe a_probe_{"a", 64, "The real unit's first operand"};
    Probe b_probe_{"b", 64, "The real unit's second operand"};
    Probe result_probe_{"result", 64, "The real unit's result"};
};

} // namespace callsim::samson
