// Calls, entries and returns; layout.cpp shows the frames.

#include "callsim/toolchain/pascal/x86/generator.hpp"

#include <fmt/format.h>

namespace callsim::pascal::x86 {

void Generator::enter() {
    const Procedure& procedure = running();
    describe_frame();
    out.label(Assembly::name_of(procedure));
    if (procedure.level == 0) {
        write_start();
    }
    const auto phase = out.phase(procedure.level == 0 ? Phase::none : Phase::frame);
    std::int64_t rest = frame().bytes - std::ssize(frame().saved) * word_;
    if (convention_.has_display) {
        rest -= procedure.level * word_;
        const std::int64_t taken =
            rest <= small_frame() || (!target.has_checks && rest <= 0xFFFF) ? rest : 0;
        emit("enter", std::to_string(taken), std::to_string(procedure.level));
        rest -= taken;
    } else if (frame().has_pointer) {
        emit("push", r_.bp);
        emit("mov", r_.bp, r_.sp);
    }
    for (const std::string_view saved : frame().saved) {
        const auto saving = out.phase(Phase::saving);
        emit("push", saved);
    }
    take_frame(rest);
    receive_arguments();
}

/// The limit leaves room for a small frame, for any call's arguments, and for a leaf without one.
void Generator::take_frame(std::int64_t bytes) {
    if (target.has_checks && bytes > small_frame()) {
        emit("mov", r_.ax, r_.sp);
        emit("sub", r_.ax, std::to_string(bytes));
        fail_if("jb", Failure::stack);
        emit("cmp", r_.ax, "[stack_limit]");
        fail_if("jb", Failure::stack);
        return emit("mov", r_.sp, r_.ax);
    }
    if (bytes != 0) {
        emit("sub", r_.sp, std::to_string(bytes));
    }
    if (target.has_checks && (frame().has_pointer || !running().is_leaf)) {
        emit("cmp", r_.sp, "[stack_limit]");
        fail_if("jb", Failure::stack);
    }
}

void Generator::receive_arguments() {
    const Procedure& procedure = running();
    const auto keep = [this](const Variable& variable, std::string_view source) {
        if (const std::string home = text_of(Operand::of(variable)); home != source) {
            emit("mov", home, source, variable.name);
        }
    };
    if (convention_.uses_registers && frame().link != nullptr) {
        const auto phase = out.phase(Phase::linkage);
        keep(*frame().link, link_register);
    }
    const auto phase = out.phase(Phase::arguments);
    for (std::size_t i = 0; convention_.uses_registers && i < procedure.parameters.size(); ++i) {
        const Variable& parameter = *procedure.parameters[i];
        if (i < argument_registers.size()) {
            keep(parameter, argument_registers[i]);
        } else if (homes_.contains(&parameter)) {
            keep(parameter, fmt::format("[rbp+{}]", parameter.offset));
        }
    }
    if (procedure.extras != nullptr && target.stacks_extras) {
        const std::int64_t count = (1 + frame().pushed_words) * word_;
        emit("mov", r_.ax, fmt::format("[{}+{}]", r_.bp, count));
        keep(*procedure.extra_count, r_.ax);
        emit("lea", r_.ax, fmt::format("[{}+{}]", r_.bp, count + word_));
        keep(*procedure.extras, r_.ax);
    }
}

void Generator::leave() {
    if (running().level == 0) {
        return emit("jmp", "finish");
    }
    const auto phase = out.phase(Phase::frame);
    const std::int64_t locals = frame().bytes - std::ssize(frame().saved) * word_;
    if (convention_.has_display) {
        emit("leave");
    } else if (locals != 0) {
        frame().saved.empty() ? emit("mov", r_.sp, r_.bp)
                              : emit("add", r_.sp, std::to_string(locals));
    }
    for (auto saved = frame().saved.rbegin(); saved != frame().saved.rend(); ++saved) {
        const auto saving = out.phase(Phase::saving);
        emit("pop", *saved);
    }
    if (!convention_.has_display && frame().has_pointer) {
        emit("pop", r_.bp);
    }
    const auto linkage = out.phase(Phase::linkage);
    const std::int64_t popped = convention_.callee_pops ? frame().pushed_words * word_ : 0;
    emit("ret", popped != 0 ? std::to_string(popped) : "");
}

/// Computing an argument may need RDX and RCX, so theirs come last.
void Generator::pass_in_registers(std::span<const Expr* const> arguments) {
    const bool parks_third = arguments.size() > 3 && !arguments[3]->is_operand();
    for (const std::size_t index : {0, 1, 4, 5, 2, 3}) {
        if (index < arguments.size()) {
            move(index == 2 && parks_third ? link_register : argument_registers[index],
                 operand(*arguments[index], 0));
        }
    }
    if (parks_third) {
        emit("mov", argument_registers[2], link_register);
    }
}

/// Returns the words that it pushed.
std::int64_t Generator::pass_arguments(const Call& call) {
    const auto phase = out.phase(Phase::arguments);
    for (auto extra = call.extras.rbegin(); extra != call.extras.rend(); ++extra) {
        push(operand(**extra, 0));
    }
    if (call.is_variadic) {
        push(Operand::constant(std::ssize(call.extras)));
    }
    const std::span all{call.arguments};
    const std::size_t in_registers =
        convention_.uses_registers ? std::min(all.size(), argument_registers.size()) : 0;
    for (std::size_t i = in_registers; i < all.size(); ++i) {
        push(operand(
            *all[convention_.pushes_first_argument_first ? i : all.size() - 1 - i + in_registers],
            0));
    }
    pass_in_registers(all.first(in_registers));
    return std::ssize(all.subspan(in_registers)) + std::ssize(call.extras) +
           (call.is_variadic ? 1 : 0);
}

void Generator::call(const Call& call) {
    // ENTER copies the display from the frame in BP, which a procedure parameter must bring along.
    const bool lends_frame = convention_.has_display && call.code != nullptr;
    const auto phase = out.phase(Phase::linkage);
    if (lends_frame) {
        emit("push", r_.bp);
    }
    std::int64_t words = pass_arguments(call);
    if (call.link != nullptr && pushes_link()) {
        push(operand(*call.link, 0));
        ++words;
    } else if (call.link != nullptr && convention_.uses_registers) {
        move(link_register, operand(*call.link, 0));
    }
    if (call.code != nullptr) {
        evaluate(*call.code, 0);
    }
    if (lends_frame) {
        move(r_.bp, operand(*call.link, 1));
    }
    emit("call", call.code != nullptr ? std::string{r_.ax} : Assembly::name_of(*call.callee));
    if (lends_frame) {
        emit("pop", r_.bp);
    }
    if (!convention_.callee_pops && words != 0) {
        emit("add", r_.sp, std::to_string(words * word_));
    }
}

void Generator::load_outer_frame(Register reg, const Procedure& outer) {
    if (convention_.has_display) {
        return emit("mov", r_.trees[reg], fmt::format("[{}-{}]", r_.bp, outer.level * word_),
                    "the frame of " + outer.name);
    }
    for (const Procedure* inner = &running(); inner != &outer; inner = inner->parent) {
        const Operand link{Operand::Kind::memory, inner == &running() ? no_register : reg, 0,
                           frames_.at(inner).link};
        emit("mov", r_.trees[reg], text_of(link), "the frame of " + inner->parent->name);
    }
}

/// It ends with a return, so that an observer sees the frames go.
void Generator::unwind(const Procedure& outer, Label label) {
    emit("mov", r_.bp, r_.ax);
    emit("lea", r_.sp, fmt::format("[{}-{}]", r_.bp, frames_.at(&outer).bytes));
    emit("mov", r_.ax, Assembly::name_of(label));
    emit("push", r_.ax);
    emit("ret");
}

} // namespace callsim::pascal::x86
