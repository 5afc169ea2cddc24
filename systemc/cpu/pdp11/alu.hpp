#pragma once

#include "callsim/cpu/pdp11/micro_step.hpp"
#include "callsim/sim/probe.hpp"

namespace callsim::pdp11 {

class Alu : public sc_core::sc_module {
public:
    struct Result {
        Word value;
        Word psw;
    };

    explicit Alu(const sc_core::sc_module_name& name) : sc_module{name} {}

    /// The functions that leave the flags alone.
    static constexpr Word compute(micro::Function function, Word a, Word b) {
        switch (function) {
        case micro::Function::add:
            return static_cast<Word>(a + b);
        case micro::Function::subtract:
            return static_cast<Word>(a - b);
        case micro::Function::set_bits:
            return a | b;
        case micro::Function::clear_bits:
            return a & static_cast<Word>(~b);
        case micro::Function::sign_extend:
            return static_cast<Word>(static_cast<std::int8_t>(a));
        default:
            return a;
        }
    }

    /// An instruction's operation. The value is the whole new destination: a byte operation keeps
    /// its high byte, and a comparison or a test keeps all of it.
    static Result operate(Operation operation, bool is_byte, Word source, Word destination,
                          Word psw);

    /// Whether a branch instruction is taken.
    static bool condition_holds(Word branch, Word psw);

    void show(Cycles now, Word a, Word b, Word result);

private:
    Probe a_probe_{"a", 16, "The ALU's first operand"};
    Probe b_probe_{"b", 16, "The ALU's second operand"};
    Probe result_probe_{"result", 16, "The ALU's result"};
};

} // namespace callsim::pdp11
