#include "callsim/verify/plain_stack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace callsim::verify {

using namespace regstack;

namespace {

void expect(const char* what, std::uint64_t expected, std::uint64_t actual) {
    if (expected != actual) {
        throw CheckFailure{fmt::format("{} is {:#x}, and should be {:#x}", what, actual, expected)};
    }
}

void require(bool holds, const char* problem) {
    if (!holds) {
        throw CheckFailure{problem};
    }
}

} // namespace

Refusal PlainStack::judge(const Inputs& inputs, bool engine_busy) const {
    const Command& command = inputs.command;
    for (const ReadPort& port : {inputs.a, inputs.b, {command.op == Op::write, command.number}}) {
        if (port.enabled && port.number >= window_.live) {
            return Refusal::bad_register;
        }
    }
    switch (command.op) {
    case Op::none:
        return Refusal::none;
    case Op::pop:
    case Op::push:
    case Op::write:
        if (command.pops > window_.live) {
            return Refusal::underflow;
        }
        return command.op == Op::push && window_.live - command.pops + 1 > window_.need
                   ? Refusal::overflow
                   : Refusal::none;
    case Op::flush:
        return size() > inputs.capacity ? Refusal::area_exhausted : Refusal::none;
    case Op::unwind:
    case Op::adopt:
        return engine_busy ? Refusal::engine_busy : judge_window(inputs);
    default:
        return judge_window(inputs);
    }
}

Refusal PlainStack::judge_window(const Inputs& inputs) const {
    const auto& [op, pops, number, data, window, amount] = inputs.command;
    const std::int64_t words = op == Op::adopt
                                   ? std::int64_t{amount}
                                   : std::int64_t{size()} - (op == Op::unwind ? amount : 0);
    const std::int64_t under_window = words - window.live;
    if (under_window < 0 || (op == Op::call && window.live > window_.live)) {
        return Refusal::underflow;
    }
    if (window.live > window.need) {
        return Refusal::overflow;
    }
    if (window.need > registers_) {
        return Refusal::need_too_large;
    }
    const bool fits = under_window + window.need <= std::int64_t{inputs.capacity} + registers_ &&
                      (op != Op::adopt || amount <= inputs.capacity);
    return fits ? Refusal::none : Refusal::area_exhausted;
}

void PlainStack::follow(const Inputs& inputs, const cosim::Outputs& outputs) {
    const Status& status = outputs.status;
    if (status.ready || timing_ == Timing::of_the_model) {
        expect("live_o", window_.live, status.live);
        expect("resident_o + stored_o", size(), std::uint64_t{status.resident} + status.stored);
    }
    check_transfer(inputs, status);
    if (!status.ready) {
        return check_stall(inputs, status);
    }
    moves_in_stall_ = pause_ = 0;
    stored_ = status.stored;
    check_answer(inputs, outputs);
    if (outputs.answer.refusal == Refusal::none) {
        carry_out(inputs.command);
    }
}

void PlainStack::check_stall(const Inputs& inputs, const Status& status) {
    if (timing_ == Timing::of_the_model) {
        moves_in_stall_ += !status.mem_valid || inputs.mem_ready ? 1 : 0;
        require(moves_in_stall_ <= registers_ + 1, "a stall outlasts the moves of a whole file");
        return;
    }
    const bool has_moved = std::exchange(stored_, status.stored) != status.stored;
    moves_in_stall_ += has_moved ? 1 : 0;
    pause_ = has_moved ? 0 : pause_ + (!status.mem_valid || inputs.mem_ready ? 1 : 0);
    require(moves_in_stall_ <= 2 * registers_ + 2, "a stall outlasts the moves of two whole files");
    require(pause_ <= 100, "a stall has moved no word for 100 cycles");
}

void PlainStack::check_transfer(const Inputs& inputs, const Status& status) {
    if (!status.mem_valid) {
        return;
    }
    require(status.mem_index < std::min(size(), inputs.capacity),
            "a transfer lies beyond the stack or its area");
    if (status.mem_write) {
        expect("mem_wdata_o", words_[status.mem_index], status.mem_wdata);
    }
    if (status.mem_write && inputs.mem_ready) {
        memory_.resize(std::max<std::size_t>(memory_.size(), status.mem_index + 1));
        memory_[status.mem_index] = status.mem_wdata;
    }
}

void PlainStack::check_answer(const Inputs& inputs, const cosim::Outputs& outputs) const {
    const auto& [status, answer] = outputs;
    require(status.resident >= window_.live &&
                status.resident - window_.live + window_.need <= registers_,
            "the unit is ready, and does not hold the window");
    const Refusal refusal = judge(inputs, status.moving != Direction::none);
    expect("refusal_o", static_cast<unsigned>(refusal), static_cast<unsigned>(answer.refusal));
    if (refusal == Refusal::none && inputs.a.enabled) {
        expect("data_a_o", words_.rbegin()[inputs.a.number], answer.a);
    }
    if (refusal == Refusal::none && inputs.b.enabled) {
        expect("data_b_o", words_.rbegin()[inputs.b.number], answer.b);
    }
}

void PlainStack::carry_out(const Command& command) {
    if (command.op == Op::write) {
        words_.rbegin()[command.number] = command.data;
    }
    if (command.op == Op::pop || command.op == Op::push || command.op == Op::write) {
        words_.resize(words_.size() - command.pops);
        window_.live -= command.pops;
    }
    if (command.op == Op::push) {
        words_.push_back(command.data);
        ++window_.live;
    }
    if (command.op == Op::unwind) {
        words_.resize(words_.size() - command.amount);
    }
    if (command.op == Op::adopt) {
        // The unit ignores the data of an adopt, so here it seeds the other stack's words.
        words_.resize(command.amount);
        std::ranges::generate(words_, [word = command.data]() mutable { return ++word; });
        memory_ = words_;
    }
    if (sets_window(command.op)) {
        window_ = command.op == Op::flush ? Window{} : command.window;
    }
}

} // namespace callsim::verify
