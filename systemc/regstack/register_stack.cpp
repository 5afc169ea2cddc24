#include "callsim/regstack/register_stack.hpp"

#include "callsim/regstack/errors.hpp"
#include "callsim/sim/hierarchy.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim::regstack {

RegisterStack::RegisterStack(const sc_core::sc_module_name& name, const Config& config,
                             const UnitFactory& make_unit, RunAhead& clock, bool& stirred)
    : sc_module{name}, engine{"engine", config, clock}, mask_{~Word{0} >> (64 - config.width)},
      unit_{make_unit ? make_unit(config) : std::make_unique<Model>("model", config)},
      clock_{clock}, stirred_{stirred}, registers_{config.registers} {}

void RegisterStack::start_of_simulation() {
    // Waves need every cycle, as RTL does.
    if (std::ranges::none_of(find_all<Probe>(*this), &Probe::is_awake)) {
        model_ = dynamic_cast<Model*>(unit_.get());
        file_ = model_ != nullptr ? &model_->file() : nullptr;
    }
    stirred_ = stirred_ || needs_clock();
}

/// What the ports say of the engine is left for the next edge, or it would start a cycle early.
void RegisterStack::return_to_ports() {
    if (file_ != nullptr && command_probe_.is_awake()) {
        status_.live = window().live;
        status_.resident = resident();
        need_ = window().need;
        model_ = nullptr;
        file_ = nullptr;
        stirred_ = true;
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
    return file_ != nullptr ? file_->window() : Window{status_.live, need_};
}

unsigned RegisterStack::resident() const {
    return file_ != nullptr ? file_->resident() : status_.resident;
}

std::optional<Word> RegisterStack::inspect(unsigned number) {
    if (!status_.ready || number >= window().live) {
        return std::nullopt;
    }
    return unit_->answer({.a = {true, number}, .capacity = inputs_.capacity}, clock_.now()).a;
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
    if (sets_window(command.op)) {
        need_ = command.window.need;
        starts_episode_ = true;
    }
    stirred_ = true;
}

Answer RegisterStack::drive(const Inputs& inputs) {
    const Answer answer = unit_->answer(inputs, clock_.now());
    if (answer.refusal != Refusal::none) {
        throw_refusal(answer.refusal, inputs, {basename(), registers_, window(), words()});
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
    const Status before = std::exchange(status_, unit_->status());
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
