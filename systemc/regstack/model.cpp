#include "callsim/regstack/model.hpp"

#include "callsim/regstack/errors.hpp"

#include <fmt/format.h>

namespace callsim::regstack {

Model::Model(const sc_core::sc_module_name& name, const Config& config)
    : Unit{name}, file_{config.registers} {
    for (unsigned place = 0; place < config.registers; ++place) {
        register_probes_.emplace_back(fmt::format("file_{}", place).c_str(), config.width,
                                      "A register of the ring");
    }
    reset(config);
}

void Model::reset(const Config& config) {
    config_ = config;
    file_ = RegisterFile{file_.registers()};
    policy_ = make_policy(config.policy, config.tuning);
    description_ = fmt::format("{} stack: policy \"{}\"", config.name, config.policy);
    skip_unchanged_ = config.skip_unchanged;
    has_background_ = policy_->works_in_background();
    moving_ = Direction::none;
    owed_ = {};
    ready_ = true;
    is_awaited_ = wants_idle_bus_ = window_is_new_ = fill_waits_ = false;
    read_stage_ = ReadStage{config.design};
}

bool Model::skips_store() const {
    return skip_unchanged_ && moving_ == Direction::spill && file_.is_oldest_unchanged();
}

Status Model::status() const {
    const bool spills = moving_ == Direction::spill;
    return {.ready = ready_,
            .moving = moving_,
            .mem_valid = moving_ != Direction::none && !skips_store(),
            .mem_write = spills,
            .mem_index = file_.stored() - (spills ? 0 : 1),
            .mem_wdata = file_.oldest(),
            .live = file_.window().live,
            .resident = file_.resident(),
            .stored = file_.stored()};
}

Answer Model::answer(const Inputs& inputs, Cycles /*now*/) {
    return ready_ ? file_.answer(read_stage_.as_read(inputs), moving_ != Direction::none)
                  : Answer{};
}

void Model::clock(const Inputs& inputs, Cycles now) {
    if (top_probe_.is_awake()) {
        show(now);
    }
    const Command& command = inputs.command;
    const bool is_refused = (command.op != Op::none || read_stage_.is_present()) &&
                            answer(inputs, now).refusal != Refusal::none;
    const bool is_taken = command.op != Op::none && ready_ && !is_refused;
    if (is_taken) {
        if (sets_window(command.op)) {
            set_window(command, inputs.capacity);
        } else {
            file_.carry_out(command);
        }
    }
    const bool was_idle = moving_ == Direction::none;
    const bool ends_fill = moving_ == Direction::fill && inputs.mem_ready;
    if (!was_idle && (inputs.mem_ready || skips_store())) {
        finish_move(inputs.mem_rdata);
    }
    if (moving_ == Direction::none && (was_idle || owed_.spill + owed_.fill != 0)) {
        start_move(inputs);
    }
    window_is_new_ = false;
    ready_ = !is_awaited_ && owed_.spill + owed_.fill == 0 && file_.holds_window();

    if (read_stage_.is_present()) {
        read_stage_.clock(inputs);
        ready_ = ready_ && !is_refused;
        const bool writes = is_taken && (command.op == Op::push || command.op == Op::write);
        fill_waits_ = writes && (ends_fill || fill_waits_);
    }
}

View Model::view(WordCount capacity) const {
    View seen{file_.registers(), file_.top(), file_.bottom(), file_.resident(),
              file_.stored(),    capacity,    file_.window()};
    if (moving_ != Direction::none) {
        const int arriving = moving_ == Direction::fill ? 1 : -1;
        seen.bottom = (seen.bottom + seen.registers - arriving) % seen.registers;
        seen.resident += arriving;
        seen.stored -= arriving;
    }
    return seen;
}

void Model::set_window(const Command& command, WordCount capacity) {
    file_.set_window(command);
    const View seen = view(capacity);
    if (command.op == Op::flush) {
        owed_ = {.spill = seen.resident};
        is_awaited_ = moving_ != Direction::none;
    } else {
        const Move move =
            command.op == Op::call
                ? policy_->on_call(seen)
                : policy_->on_return(seen, command.op == Op::ret ? command.amount : 0);
        check(move, seen);
        owed_ = move;
    }
    wants_idle_bus_ = has_background_ && command.op != Op::flush;
    window_is_new_ = wants_idle_bus_;
}

void Model::check(const Move& move, const View& seen) const {
    if (move.spill == 0 && move.fill == 0 && seen.excess() == 0 && seen.lack() == 0) [[likely]] {
        return;
    }
    if ((move.spill != 0 && move.fill != 0) || move.spill < seen.excess() ||
        move.spill > seen.spillable() || move.fill < seen.lack() || move.fill > seen.fillable()) {
        throw StackFault{StackFault::Kind::illegal_move,
                         fmt::format("{} asks to spill {} and fill {} words; it may spill {} to {} "
                                     "or fill {} to {}",
                                     description_, move.spill, move.fill, seen.excess(),
                                     seen.spillable(), seen.lack(), seen.fillable())};
    }
}

void Model::finish_move(Word filled) {
    if (moving_ == Direction::spill) {
        file_.spill();
    } else {
        file_.fill(filled);
    }
    moving_ = Direction::none;
    is_awaited_ = false;
}

void Model::start_move(const Inputs& inputs) {
    if (owed_.spill + owed_.fill != 0) {
        moving_ = owed_.spill != 0 ? Direction::spill : Direction::fill;
        --(owed_.spill != 0 ? owed_.spill : owed_.fill);
        is_awaited_ = true;
    } else if (wants_idle_bus_ && inputs.bus_idle && !window_is_new_ && !fill_waits_) {
        const View seen = view(inputs.capacity);
        const Direction wish = policy_->on_idle_bus(seen);
        check({wish == Direction::spill ? 1U : 0U, wish == Direction::fill ? 1U : 0U}, seen);
        moving_ = wish;
        wants_idle_bus_ = wish != Direction::none;
    }
}

void Model::show(Cycles now) {
    top_probe_.set(now, file_.top());
    bottom_probe_.set(now, file_.bottom());
    live_probe_.set(now, file_.window().live);
    need_probe_.set(now, file_.window().need);
    resident_probe_.set(now, file_.resident());
    stored_probe_.set(now, file_.stored());
    engine_probe_.set(now, skips_store() ? "skip" : name_of(moving_));
    for (unsigned place = 0; Probe & probe : register_probes_) {
        probe.set(now, file_.physical(place++));
    }
}

} // namespace callsim::regstack
