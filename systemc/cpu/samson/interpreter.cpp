#include "callsim/cpu/samson/interpreter.hpp"

#include "callsim/cpu/samson/microcode_text.hpp"

#include <fmt/format.h>

namespace callsim::samson::micro {
namespace {

/// No built-in routine comes near it. It makes time pass in any loop, so the cycle limit holds.
constexpr unsigned most_decisions = 64;

} // namespace

void Interpreter::observe(Observer observer) {
    observer_ = std::move(observer);
    if (!observer_ || !shown_.empty()) {
        return;
    }
    const Program& program = program_;
    shown_.resize(program.steps.size());
    for (const Program::Routine& routine : program.routines) {
        for (std::size_t at = routine.first; at < std::size_t{routine.first} + routine.size; ++at) {
            const char letter = letter_of(program, program.steps[at]);
            shown_[at] = {fmt::format("{:04} {:<18} {}", at, routine.name, letter),
                          letter == '-' ? "" : words_of(program, program.steps[at]).text()};
        }
    }
}

void Interpreter::enter(std::size_t routine) {
    const Cycles start = d_.now();
    run(routine);
    if (d_.now() == start) [[unlikely]] {
        catch_up(program_.steps[program_.routines[routine].first].cause);
    }
}

void Interpreter::run(std::size_t number) {
    if (const samson::Routine code = code_of(number)) {
        return code(d_);
    }
    const std::span<const Step> steps = program_.steps_of(program_.routines[number]);
    for (std::size_t at = 0; at < steps.size();) {
        const Step& step = steps[at++];
        if (observer_) [[unlikely]] {
            if (const Shown& shown = shown_[&step - program_.steps.data()]; !shown.text.empty()) {
                observer_(shown);
            }
        }
        for (const Order& order : program_.orders_of(step)) {
            if (!holds(d_, order.condition)) {
                continue;
            }
            if (order.kind == Order::Kind::act) {
                act(d_, order, step.cause);
            } else if (order.kind == Order::Kind::call) {
                run(order.where);
            } else {
                at = order.kind == Order::Kind::go_to ? order.where : steps.size();
                break;
            }
        }
        if (step.takes_cycle) {
            d_.step(step.cause, Datapath::this_step);
        } else if (std::exchange(decided_at_, d_.now()) != d_.now()) {
            decisions_ = 1;
        } else if (++decisions_ > most_decisions) {
            catch_up(step.cause);
        }
    }
}

void Interpreter::catch_up(Cause cause) {
    static const Shown idle{fmt::format("{:<25}", "-"), "the sequencer works alone"};
    if (observer_) {
        observer_(idle);
    }
    d_.step(cause, Datapath::this_step);
}

} // namespace callsim::samson::micro
