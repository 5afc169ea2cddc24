#include "callsim/regstack/register_stack.hpp"

#include "callsim/regstack/errors.hpp"
#include "callsim/sim/hierarchy.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim::regstack {
namespace {

/// The short cut carries out the other commands as they are given, and the mirror must agree.
bool waits_for_edge(Op op) {
    return op >= Op::unwind;
}

} // namespace

RegisterStack::RegisterStack(const sc_core::sc_module_name& name, const Config& config,
                             const UnitFactory& make_unit, RunAhead& clock, bool& stirred)
    : sc_module{name}, engine{"engine", config, clock}, mask_{~Word{0} >> (64 - config.width)},
      unit_{make_unit ? make_unit(config) : std::make_unique<Model>("model", config)},
      clock_{clock}, stirred_{stirred}, registers_{config.registers}, read_stage_{config.design} {
    inputs_.b.number = 1;
}

void RegisterStack::start_of_simulation() {
    // Waves need every cycle, as RTL does.
    if (std::ranges::none_of(find_all<Probe>(*this), &Probe::is_awake)) {
        auto* const model = dynamic_cast<Model*>(unit_.get());
        if (model != nullptr && model->allows_short_cut()) {
            model_ = model;
            file_ = &model->file();
        }
    }
    update_direct_reads();
    stirred_ = stirred_ || needs_clock();
}

/// What the ports say of the engine is left for the next edge, or it would start a cycle early.
void RegisterStack::return_to_ports() {
    if (file_ != nullptr && command_probe_.is_awake()) {
        mirror_ = Mirror{*file_};
        model_ = nullptr;
        file_ = nullptr;
        update_direct_reads();
        stirred_ = true;
    }
}

void RegisterStack::update_direct_reads() {
    const unsigned at_hand = read_stage_.number_b() == 1 ? 2 : 1;
    direct_reads_ = file_ == nullptr ? 0 : read_stage_.is_present() ? at_hand : registers_;
}

void RegisterStack::name_ahead(unsigned number) {
    if (read_stage_.is_present()) {
        inputs_.b.number = std::max(number, 1U);
        stirred_ = stirred_ || needs_clock();
    }
}

void RegisterStack::call(Window window) {
    stored_at_call_ = stored();
    set_window({.op = Op::call, .window = window});
}

unsigned RegisterStack::saved() const {
    return std::max(stored(), stored_at_call_) - stored_at_call_;
}

void RegisterStack::ret(Window window, unsigned saved) {
    set_window({.op = Op::ret, .window = window, .amount = saved});
}

Window RegisterStack::window() const {
    return file_ != nullptr ? file_->window() : mirror_.window();
}

unsigned RegisterStack::resident() const {
    return file_ != nullptr ? file_->resident() : mirror_.words() - stored();
}

std::optional<Word> RegisterStack::inspect(unsigned number) const {
    if (!status_.ready || number >= std::min(window().live, resident())) {
        return std::nullopt;
    }
    return resident_word(number);
}

void RegisterStack::set_window(const Command& command) {
    if (file_ == nullptr || file_->judge_window(command, inputs_.capacity) != Refusal::none) {
        give(command);
        return;
    }
    model_->set_window(command, inputs_.capacity);
    if (model_->is_at_rest()) [[likely]] {
        return;
    }
    stirred_ = starts_episode_ = true;
}

Word RegisterStack::read_at_ports(unsigned number) {
    if (inputs_.b.enabled || inputs_.command.op != Op::none) {
        throw std::logic_error{fmt::format("{} has two reads a cycle, before its command", name())};
    }
    Inputs inputs = inputs_;
    (inputs.a.enabled ? inputs.b : inputs.a) = {true, number};
    const Answer answer = drive(inputs);
    return inputs.b.enabled ? answer.b : answer.a;
}

Word RegisterStack::read_from_ram(unsigned number) {
    if (inputs_.command.op != Op::none) {
        throw std::logic_error{fmt::format("{} reads before a cycle's command", name())};
    }
    // Port a always names the top.
    if (number != 0 && number != read_stage_.number_b()) {
        name_ahead(number);
        wait_for_read_();
        ++read_waits;
    }
    if (number == inputs_.b.number) {
        name_ahead(1);
    }
    if (file_ != nullptr && file_->has(number)) {
        return file_->read(number);
    }
    Inputs inputs = inputs_;
    (number == 0 ? inputs.a : inputs.b).enabled = true;
    const Answer answer = drive(inputs);
    return number == 0 ? answer.a : answer.b;
}

void RegisterStack::operate_at_ports(Op op, unsigned pops, unsigned number, Word word) {
    give({.op = op, .pops = pops, .number = number, .data = word & mask_});
}

void RegisterStack::give(const Command& command) {
    if (inputs_.command.op != Op::none) {
        throw std::logic_error{fmt::format("{} takes one command a cycle", name())};
    }
    Inputs inputs = inputs_;
    inputs.command = command;
    drive(inputs);
    if (!waits_for_edge(command.op)) {
        mirror_.carry_out(command);
    }
    starts_episode_ = starts_episode_ || sets_window(command.op);
    stirred_ = true;
}

Answer RegisterStack::drive(const Inputs& inputs) {
    const Answer answer = unit_->answer(inputs, clock_.now());
    if (answer.refusal != Refusal::none) {
        throw_refusal(answer.refusal, read_stage_.as_read(inputs),
                      {basename(), registers_, window(), words()});
    }
    inputs_ = inputs;
    return answer;
}

bool RegisterStack::can_skip_busy_bus() const {
    return model_ != nullptr && !starts_episode_ &&
           (status_.mem_valid || status_.moving == Direction::none);
}

void RegisterStack::clock(bool bus_idle, bool transfer_ends) {
    inputs_.bus_idle = bus_idle;
    inputs_.mem_ready = transfer_ends;
    if (transfer_ends) {
        inputs_.mem_rdata = engine.finish() & mask_;
    }
    if (command_probe_.is_awake()) {
        show(clock_.now());
    }
    unit_->clock(inputs_, clock_.now());
    const Status before = status_;
    new (&status_) Status{unit_->status()}; // in place, since the host is slow to copy fresh bytes
    if (waits_for_edge(inputs_.command.op)) {
        mirror_.carry_out(inputs_.command);
    }
    if (transfer_ends && !before.mem_write) {
        mirror_.fill(before.mem_index, inputs_.mem_rdata);
    }
    read_stage_.clock(inputs_);
    update_direct_reads();
    if (before.moving != Direction::none && status_.stored != before.stored) {
        count_move(before);
    }
    if (std::exchange(starts_episode_, false)) {
        episode_ = Direction::none;
    }
    inputs_.command.op = Op::none;
    inputs_.a.enabled = inputs_.b.enabled = false;
}

void RegisterStack::count_move(const Status& before) {
    const bool spills = before.moving == Direction::spill;
    ++(spills ? spilled : filled);
    if (std::exchange(episode_, before.moving) != before.moving) {
        ++(spills ? spill_episodes : fill_episodes);
    }
    skipped_stores += before.mem_valid ? 0 : 1;
    background_words += before.ready ? 1 : 0;
    peak_stored.raise_to(status_.stored);
}

void RegisterStack::show(Cycles now) {
    const Op op = inputs_.command.op;
    command_probe_.set(now, op == Op::none ? "" : name_of(op));
    stall_probe_.set(now, status_.ready ? 0U : 1U);
}

} // namespace callsim::regstack
