// Jumps and loops within a procedure, and the ends of a run.

#include "callsim/cpu/samson/control_store.hpp"
#include "callsim/cpu/samson/fault.hpp"

namespace callsim::samson {
namespace {

using Test = Alu::Function;

void go_to(Datapath& d, Word target) {
    d.fetch.jump(target);
    d.step(Cause::execute, "pc <- target");
}

void jump_if(Datapath& d, bool is_taken) {
    if (is_taken) {
        go_to(d, d.operand());
    } else {
        d.execute("do not jump");
    }
}

void jump_always(Datapath& d) {
    go_to(d, d.operand());
}

template <Test Condition, unsigned Operands>
void branch(Datapath& d) {
    const Word right = Operands == 2 ? d.integer(0) : 0;
    const Word holds = d.alu.operate(Condition, d.integer(Operands - 1), right);
    d.integers.pop(Operands);
    jump_if(d, holds != 0);
}

/// A row of jumps follows the instruction; an index outside it goes past them all.
void select_case(Datapath& d) {
    const Word entry = std::min(d.integer(), d.operand());
    d.integers.pop();
    go_to(d, d.alu.add(d.fetch.pc(), entry * encoding_of(Opcode::jump).length));
}

/// A loop keeps its counter in register 1 and its limit in register 0.
template <Test IsPast>
void enter_loop(Datapath& d) {
    const Word limit = d.integer(0);
    const bool is_empty = d.alu.operate(IsPast, d.integer(1), limit) != 0;
    d.integers.pop(is_empty ? 2 : 0);
    jump_if(d, is_empty);
}

/// It tests before it counts, so a loop up to the greatest integer does not overflow.
template <Test IsShort, int Stride>
void end_loop(Datapath& d) {
    const Word counter = d.integer(1);
    if (d.alu.operate(IsShort, counter, d.integer(0)) == 0) {
        d.integers.pop(2);
        return d.execute("pop the counter and the limit");
    }
    d.step(Cause::execute, "compare the counter with the limit");
    d.integers.write(1, d.alu.add(counter, Stride));
    go_to(d, d.operand());
}

void link_and_jump(Datapath& d) {
    d.addresses.push(d.fetch.pc());
    d.fetch.jump(d.operand());
    d.step(Cause::call, "push pc; pc <- target");
}

void jump_back(Datapath& d) {
    d.fetch.jump(d.address());
    d.addresses.pop();
    d.step(Cause::ret, "pc <- pop");
}

void halt_run(Datapath& d) {
    d.step(Cause::execute, "stop");
    d.stop = Stop{Stop::Reason::halt, d.instruction_address};
}

void exit_run(Datapath& d) {
    const auto status = static_cast<std::int32_t>(d.integer());
    d.integers.pop();
    d.step(Cause::execute, "stop with a status");
    d.stop = Stop{.reason = Stop::Reason::exit, .pc = d.instruction_address, .code = status};
}

void fail_with_text(Datapath& d) {
    constexpr std::size_t longest_message = 200;
    std::string message;
    for (Word address = d.address(); message.size() < longest_message; ++address) {
        const std::uint64_t byte = d.bus.port.peek(address, 1).value_or(0);
        if (byte < ' ') {
            break;
        }
        message += static_cast<char>(byte);
    }
    throw Fault{message.empty() ? "the program has failed" : message};
}

void refuse_opcode(Datapath& d) {
    throw Fault{d.bus.port.peek(d.instruction_address, 1) == Header::mark
                    ? "a procedure was entered without a call"
                    : "this is not an instruction"};
}

} // namespace

void add_jump_routines(ControlStore& routines) {
    using enum Opcode;
    routines[jump] = jump_always;
    routines[jump_zero] = branch<Test::equal, 1>;
    routines[jump_nonzero] = branch<Test::unequal, 1>;
    routines[jump_equal] = branch<Test::equal, 2>;
    routines[jump_unequal] = branch<Test::unequal, 2>;
    routines[jump_less] = branch<Test::less, 2>;
    routines[jump_less_or_equal] = branch<Test::less_or_equal, 2>;
    routines[jump_greater] = branch<Test::greater, 2>;
    routines[jump_greater_or_equal] = branch<Test::greater_or_equal, 2>;
    routines[select] = select_case;
    routines[loop] = enter_loop<Test::greater>;
    routines[next] = end_loop<Test::less, 1>;
    routines[loop_down] = enter_loop<Test::less>;
    routines[next_down] = end_loop<Test::greater, -1>;
    routines[branch_and_link] = link_and_jump;
    routines[back] = jump_back;
    routines[halt] = halt_run;
    routines[exit] = exit_run;
    routines[fail] = fail_with_text;
    routines[illegal] = refuse_opcode;
}

} // namespace callsim::samson
