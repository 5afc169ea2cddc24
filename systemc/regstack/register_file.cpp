#include "callsim/regstack/register_file.hpp"

#include "callsim/sim/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::regstack {

RegisterFile::RegisterFile(unsigned registers) : registers_{registers} {
    if (registers < min_registers || registers > max_registers) {
        throw SettingError{fmt::format("a register stack has {} to {} registers, not {}",
                                       min_registers, max_registers, registers)};
    }
}

Answer RegisterFile::answer(const Inputs& inputs, bool engine_busy) const {
    if ((inputs.a.enabled && !has(inputs.a.number)) ||
        (inputs.b.enabled && !has(inputs.b.number))) {
        return {Refusal::bad_register};
    }
    Answer answer{.a = inputs.a.enabled ? read(inputs.a.number) : 0,
                  .b = inputs.b.enabled ? read(inputs.b.number) : 0};
    const Command& command = inputs.command;
    if (engine_busy && (command.op == Op::unwind || command.op == Op::adopt)) {
        answer.refusal = Refusal::engine_busy;
    } else if (sets_window(command.op)) {
        answer.refusal = judge_window(command, inputs.capacity);
    } else if (command.op != Op::none) {
        answer.refusal = judge_operation(command.op, command.pops, command.number);
    }
    return answer;
}

Refusal RegisterFile::judge_window(const Command& command, WordCount capacity) const {
    if (command.op == Op::flush) {
        return words() > capacity ? Refusal::area_exhausted : Refusal::none;
    }
    std::int64_t left = command.op == Op::adopt ? command.amount : words();
    if (command.op == Op::unwind) {
        left -= command.amount;
    }
    const auto [live, need] = command.window;
    if (live > (command.op == Op::call ? window_.live : left)) {
        return Refusal::underflow;
    }
    if (live > need) {
        return Refusal::overflow;
    }
    if (need > registers_) {
        return Refusal::need_too_large;
    }
    const std::int64_t in_memory = command.op == Op::adopt ? left : left - live + need - registers_;
    return in_memory > capacity ? Refusal::area_exhausted : Refusal::none;
}

void RegisterFile::set_window(const Command& command) {
    unsigned kept = resident();
    if (command.op == Op::unwind || command.op == Op::adopt) {
        const unsigned dropped = command.op == Op::adopt ? kept : std::min(kept, command.amount);
        stored_ = command.op == Op::adopt ? command.amount : stored_ - (command.amount - dropped);
        top_ = under_top(dropped);
        kept -= dropped;
    }
    window_ = command.op == Op::flush ? Window{} : command.window;
    below_ = static_cast<int>(kept - window_.live);
}

void RegisterFile::carry_out(const Command& command) {
    if (sets_window(command.op)) {
        set_window(command);
    } else if (command.op != Op::none) {
        operate(command.op, command.pops, command.number, command.data);
    }
}

void RegisterFile::spill() {
    bottom_ = next(bottom_);
    --below_;
    ++stored_;
}

void RegisterFile::fill(Word word) {
    bottom_ = (bottom_ == 0 ? registers_ : bottom_) - 1;
    words_[bottom_] = word;
    unchanged_[bottom_] = true;
    ++below_;
    --stored_;
}

} // namespace callsim::regstack
