#include "callsim/regstack/errors.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::regstack {
namespace {

unsigned highest_register(const Inputs& inputs) {
    return std::max({inputs.a.enabled ? inputs.a.number : 0, inputs.b.enabled ? inputs.b.number : 0,
                     inputs.command.op == Op::write ? inputs.command.number : 0});
}

std::string underflow_text(const Command& command, const Circumstances& now) {
    if (command.op <= Op::call) {
        return fmt::format("underflow: {} words are taken, and the procedure has {}",
                           command.op == Op::call ? command.window.live : command.pops,
                           now.window.live);
    }
    const std::uint64_t dropped = command.op == Op::unwind ? command.amount : 0;
    return fmt::format("underflow: {} words are taken, and the whole stack has {}",
                       dropped + command.window.live,
                       command.op == Op::adopt ? command.amount : now.words);
}

std::string refusal_text(Refusal refusal, const Inputs& inputs, const Circumstances& now) {
    const Command& command = inputs.command;
    switch (refusal) {
    case Refusal::bad_register:
        return fmt::format("register {} is beyond the procedure's {} words (its need is {})",
                           highest_register(inputs), now.window.live, now.window.need);
    case Refusal::underflow:
        return underflow_text(command, now);
    case Refusal::overflow:
        return sets_window(command.op)
                   ? fmt::format("overflow: {} words do not fit a need of {}", command.window.live,
                                 command.window.need)
                   : fmt::format("overflow: a push beyond the need of {}", now.window.need);
    case Refusal::need_too_large:
        return fmt::format("a need of {} is more than the {} registers", command.window.need,
                           now.registers);
    case Refusal::area_exhausted:
        return fmt::format("the spill area of {} words is exhausted", inputs.capacity);
    default:
        return fmt::format("{} was refused", name_of(command.op));
    }
}

} // namespace

Mismatch::Mismatch(Cycles when, std::string where, std::uint64_t model_value,
                   std::uint64_t rtl_value)
    : runtime_error{fmt::format("model and RTL differ in cycle {}: {} is {:#x} in the model and "
                                "{:#x} in the RTL",
                                when, where, model_value, rtl_value)},
      cycle{when}, signal{std::move(where)}, model{model_value}, rtl{rtl_value} {}

void throw_refusal(Refusal refusal, const Inputs& inputs, const Circumstances& now) {
    throw StackFault{StackFault::Kind::refusal,
                     fmt::format("{} stack: {}", now.stack, refusal_text(refusal, inputs, now)),
                     refusal};
}

} // namespace callsim::regstack
