#include "callsim/cpu/s360/interpreter.hpp"

#include "callsim/cpu/s360/micro_notes.hpp"
#include "callsim/cpu/s360/micro_orders.hpp"
#include "callsim/cpu/s360/order_text.hpp"

#include <fmt/format.h>

namespace callsim::s360 {
namespace {

/// Stands where a microword has its address and routine.
std::string place_of_no_step(std::string_view what) {
    return fmt::format("    {:<21}", what);
}

Word value_of(const Datapath& d, const micro::Operand& operand) {
    return operand.place == micro::Place::none ? 0
                                               : part_of(d, operand, read_place(d, operand.place));
}

struct PartsOf {
    const micro::Action& action;

    Word compute(Datapath& d, Word a, Word b) const {
        return s360::compute(d, action.function, a, b);
    }
    void put(Datapath& d, Word value) const {
        const micro::Operand& target = action.target;
        write_place(d, target.place, with_part(d, target, read_place(d, target.place), value));
        if (target.view == micro::View::marked) {
            mark(d, target);
        }
    }
};

/// What the trace shows of a transfer.
micro::Operand changed_by(const micro::Action& action) {
    if (action.target != micro::nowhere) {
        return action.target;
    }
    switch (action.unit) {
    case micro::Unit::adder:
        return micro::sum;
    case micro::Unit::mover:
        return micro::w;
    case micro::Unit::storage:
        return micro::sar;
    default:
        return action.function == micro::Function::take_source ? micro::r : micro::iar;
    }
}

} // namespace

Link Interpreter::run_routine(Link link) {
    const auto& steps = (program != nullptr ? *program : micro_program())[link].steps;
    for (link = 0; link < steps.size();) {
        link = run_step(steps[link]).value_or(link + 1);
    }
    return link == steps.size() ? static_cast<Link>(Exit::next) : link;
}

std::optional<Link> Interpreter::run_step(const MicroProgram::Step& step) {
    const auto has = [&](bool (micro::Action::*property)() const) {
        return std::ranges::any_of(step.orders, [&](const MicroProgram::Order& order) {
            return (order.action.*property)();
        });
    };
    operation_ = {};
    values_.clear();
    if (has(&micro::Action::needs_data)) {
        d_.await_data();
    }
    for (const MicroProgram::Order& order : step.orders) {
        const micro::Action& action = order.action;
        if (action.is_transfer()) {
            show_transfer(action, transfer(d_, action, value_of(d_, action.a),
                                           value_of(d_, action.b), PartsOf{action}));
        } else if (!action.is_at_end()) {
            steers(action);
        }
    }
    micro_address_probe_.set(d_.now(), step.address);
    d_.mover.show_words(d_.now(), d_.working[Datapath::Register::r],
                        d_.working[Datapath::Register::m]);
    show_cycle(step.place, step.transfers);
    d_.end_cycle();
    if (has(&micro::Action::can_miss_storage)) {
        d_.check_access();
    }
    for (const MicroProgram::Order& order : step.orders) {
        if (order.action.is_at_end() && steers(order.action)) {
            return order.link;
        }
    }
    return std::nullopt;
}

bool Interpreter::steers(const micro::Action& action) {
    if (action.is_note()) {
        take_note(d_, action.note);
        return false;
    }
    const auto& [first, second] = action.condition;
    return steer(d_, action,
                 passes(first, value_of(d_, first.of)) && passes(second, value_of(d_, second.of)));
}

/// It is shown with the rest of its cycle, since the step may yet have to wait for storage.
void Interpreter::show_transfer(const micro::Action& action, const Moved& moved) {
    if (!moved.has_acted || action.unit == micro::Unit::decimal) {
        return;
    }
    if (action.unit == micro::Unit::mover) {
        mover_inputs_ = {moved.a, moved.b};
    } else if ((action.unit == micro::Unit::adder || action.unit == micro::Unit::shifter) &&
               operation_.empty()) {
        operation_ = name_of(action.function);
        adder_inputs_ = {moved.a, moved.b};
    }
    if (cpu_.micro_steps.is_on()) {
        const micro::Operand shown = changed_by(action);
        // A register keeps only as many bits as it has.
        const bool is_read_back = shown.width == 32 && (is_working_register(shown.place) ||
                                                        shown == micro::iar || shown == micro::sar);
        values_ += fmt::format("{}{}={:X}", values_.empty() ? "" : " ", text_of(shown),
                               is_read_back ? value_of(d_, shown) : moved.result);
    }
}

void Interpreter::show_cycle(std::string_view place, std::string_view what) {
    const Cycles now = d_.now();
    end_wait();
    micro_step_probe_.set(now, what);
    d_.gpr.show(now);
    d_.work.show(now);
    d_.working.show(now);
    d_.psw.show(now);
    d_.adder.show(now);
    d_.alu.show_operation(now, operation_, adder_inputs_[0], adder_inputs_[1]);
    d_.mover.show_bytes(now, mover_inputs_[0], mover_inputs_[1]);
    cpu_.micro_steps.emit({now, place, what, values_});
}

void Interpreter::wait_begins(std::string_view what, bool takes_time) {
    end_wait();
    wait_ = what;
    waits_from_ = d_.now();
    if (takes_time) {
        micro_step_probe_.set(d_.now(), what);
        d_.alu.show_idle(d_.now());
    }
}

/// The trace has a line for each cycle of a wait.
void Interpreter::end_wait() {
    if (!wait_.empty() && cpu_.micro_steps.is_on()) {
        for (Cycles cycle = waits_from_; cycle < d_.now(); ++cycle) {
            cpu_.micro_steps.emit({cycle, place_of_no_step(""), wait_, ""});
        }
    }
    wait_ = {};
}

void Interpreter::service_step(std::string_view what) {
    operation_ = {};
    values_.clear();
    d_.mover.show(d_.now());
    show_cycle(place_of_no_step("supervisor"), what);
}

} // namespace callsim::s360
