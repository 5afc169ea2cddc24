#include "callsim/verify/stimulus.hpp"

#include "callsim/regstack/pins.hpp"

#include <algorithm>
#include <utility>

namespace callsim::verify {

using namespace regstack;

Config Stimulus::begin_session(const cosim::Variant& variant) {
    const unsigned registers = variant.depth;
    read_stage_ = ReadStage{variant.design};
    mask_ = ~Word{0} >> (64 - variant.width);
    capacity_ = draw_capacity(registers);
    memory_ready_percent_ = chance(25) ? 100 : 15 + up_to(70);
    bus_idle_percent_ = 10 + up_to(90);
    call_percent_ = 10 + up_to(30);
    const unsigned high = up_to(registers);
    return {.registers = registers,
            .width = variant.width,
            .policy =
                std::string{pin_policies[variant.is_lean ? 0 : up_to(pin_policies.size() - 1)]},
            .tuning = {1 + up_to(registers + 1), up_to(high), high},
            .skip_unchanged = !variant.is_lean && chance(50),
            .design = variant.design};
}

WordCount Stimulus::draw_capacity(unsigned registers) {
    constexpr WordCount largest = ~WordCount{0} - max_registers;
    return chance(25) ? largest : up_to(4 * registers);
}

unsigned Stimulus::within(unsigned most) {
    if (chance(2)) {
        return std::min(chance(75) ? most + 1 : up_to(max_port_count), max_port_count);
    }
    return chance(20) ? most : up_to(most);
}

Op Stimulus::draw_op(const PlainStack& stack) {
    is_growing_ = is_growing_ != chance(1);
    if (chance(call_percent_)) {
        const unsigned choice = up_to(99);
        if (choice < 12) {
            return choice < 3 ? Op::flush : choice < 6 ? Op::adopt : Op::unwind;
        }
        return chance(is_growing_ ? 75 : 25) ? Op::call : Op::ret;
    }
    if (chance(30)) {
        return chance(50) ? Op::none : Op::write;
    }
    const bool has_room = stack.window().live < stack.window().need;
    return chance(is_growing_ && has_room ? 90 : 30) ? Op::push : Op::pop;
}

Command Stimulus::draw_command(const PlainStack& stack) {
    const unsigned live = stack.window().live;
    const unsigned registers = stack.registers();
    Command command{.op = draw_op(stack),
                    .pops = chance(is_growing_ ? 85 : 40) ? 0 : within(live),
                    .number = within(std::max(live, 1U) - 1),
                    .data = random_() & mask_,
                    .amount = chance(1) ? static_cast<WordCount>(random_()) : within(stack.size())};

    WordCount words = command.op == Op::call ? live : stack.size();
    if (command.op == Op::adopt) {
        words = command.amount = up_to(3 * registers);
        command.data /= 2; // the adopted words count up from it
    } else if (command.op == Op::unwind) {
        words -= std::min(words, command.amount);
    }
    command.window.live = within(std::min(words, registers));
    const unsigned least = std::min(command.window.live, registers);
    command.window.need = std::min(least + within(registers - least), max_port_count);
    command.window.need -= command.window.need > 0 && chance(2) ? 1 : 0;
    return command;
}

ReadPort Stimulus::draw_read(unsigned live) {
    return {chance(live > 0 ? 70 : 1), within(std::max(live, 1U) - 1)};
}

/// Reads what the last cycle named, mostly if that exists, and names what the command will leave.
void Stimulus::name_ahead(Inputs& inputs, unsigned live, bool is_ready) {
    const Inputs named = read_stage_.as_read(inputs);
    const Command& command = inputs.command;
    unsigned next_live = live;
    if (is_ready && command.op != Op::none) {
        next_live = sets_window(command.op)
                        ? command.window.live
                        : live - std::min(live, command.pops) + (command.op == Op::push ? 1 : 0);
    }
    inputs.a = {chance(named.a.number < live ? 70 : 2), draw_read(next_live).number};
    inputs.b = {chance(named.b.number < live ? 70 : 2), draw_read(next_live).number};
}

/// Few background fills end, so the commands that can collide with one are made likelier there.
void Stimulus::crowd_a_fill(Inputs& inputs, const Status& status) {
    const bool follows_fill = std::exchange(
        has_filled_, status.ready && status.moving == Direction::fill && inputs.mem_ready);
    Command& command = inputs.command;
    if (follows_fill && chance(25)) {
        command.op = Op::ret;
        command.window = {status.resident, status.resident};
    } else if ((follows_fill || has_filled_) && chance(40)) {
        command.op = Op::write;
    }
}

Inputs Stimulus::next(const PlainStack& stack, const Status& status) {
    Inputs inputs{.command = draw_command(stack),
                  .a = draw_read(stack.window().live),
                  .b = draw_read(stack.window().live),
                  .capacity = capacity_,
                  .bus_idle = chance(bus_idle_percent_),
                  .mem_ready = chance(memory_ready_percent_),
                  .mem_rdata = random_() & mask_};
    if (read_stage_.is_present()) {
        crowd_a_fill(inputs, status);
        name_ahead(inputs, stack.window().live, status.ready);
    }
    if (status.mem_valid && !status.mem_write && inputs.mem_ready) {
        inputs.mem_rdata = stack.memory(status.mem_index);
    }
    if (inputs.command.op == Op::adopt && status.ready) {
        // The capacity may change only with an adopt that is carried out.
        Inputs moved = read_stage_.as_read(inputs);
        moved.capacity = draw_capacity(stack.registers());
        if (stack.judge(moved, status.moving != Direction::none) == Refusal::none) {
            inputs.capacity = capacity_ = moved.capacity;
        }
    }
    read_stage_.clock(inputs);
    return inputs;
}

} // namespace callsim::verify
