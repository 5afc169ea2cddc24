// Calls, entries and returns; layout.cpp shows the frames.

#include "callsim/toolchain/pascal/x86/generator.hpp"

#include <fmt/format.h>

namespace callsim::pascal::x86 {

void Generator::enter() {
    describe_frame();
    out.label(Assembly::name_of(running()));
    is_pointer_set_ = false;
    entered_ = depth_ = 0;
    if (running().level == 0) {
        write_start();
    }
    if (always_has_frame_pointer()) {
        set_frame_pointer();
    }
}

void Generator::set_frame_pointer() {
    const unsigned level = running().level;
    const auto phase = out.phase(level == 0 ? Phase::none : Phase::frame);
    is_pointer_set_ = true;
    if (convention_.has_display) {
        const std::int64_t rest = frame().locals - level * word_;
        const std::int64_t taken =
            rest <= small_frame() || (!target.has_checks && rest <= 0xFFFF) ? rest : 0;
        entered_ = taken + level * word_;
        return emit("enter", std::to_string(taken), std::to_string(level));
    }
    emit("push", r_.bp);
    emit("mov", r_.bp, r_.sp);
}

/// The limit leaves room for a small frame, for any call's arguments, and for a leaf's frame.
void Generator::open_frame() {
    const Procedure& procedure = running();
    if (has_frame_pointer() && !is_pointer_set_) {
        set_frame_pointer();
    }
    take_space(frame().locals - entered_);
    for (const Register saved : frame().saved) {
        const auto phase = out.phase(Phase::saving);
        push(Operand::in(saved));
    }
    if (target.has_checks && !procedure.is_leaf) {
        const auto phase = out.phase(Phase::checks);
        emit("cmp", r_.sp, "[stack_limit]");
        fail_if("jb", Failure::stack);
    }
    if (procedure.extras != nullptr && target.stacks_extras) {
        find_extras();
    }
}

void Generator::take_space(std::int64_t bytes) {
    if (target.has_checks && bytes > small_frame()) {
        const auto phase = out.phase(Phase::checks);
        emit("mov", r_.ax, r_.sp);
        emit("sub", r_.ax, std::to_string(bytes));
        fail_if("jb", Failure::stack);
        emit("cmp", r_.ax, "[stack_limit]");
        fail_if("jb", Failure::stack);
    }
    if (bytes != 0) {
        const auto phase = out.phase(running().level == 0 ? Phase::none : Phase::frame);
        emit("sub", r_.sp, std::to_string(bytes));
        depth_ += bytes;
    }
}

void Generator::find_extras() {
    const auto phase = out.phase(Phase::arguments);
    const std::int64_t count = (1 + frame().pushed_words) * word_;
    emit("mov", r_.ax, fmt::format("[{}+{}]", r_.bp, count));
    store(Operand::of(*running().extra_count), Operand::in(0));
    emit("lea", r_.ax, fmt::format("[{}+{}]", r_.bp, count + word_));
    store(Operand::of(*running().extras), Operand::in(0));
}

void Generator::leave() {
    if (running().level == 0) {
        return emit("jmp", "finish");
    }
    for (auto saved = frame().saved.rbegin(); is_frame_open() && saved != frame().saved.rend();
         ++saved) {
        const auto phase = out.phase(Phase::saving);
        emit("pop", name_of(*saved));
    }
    const auto phase = out.phase(Phase::frame);
    if (convention_.has_display) {
        emit("leave");
    } else {
        if (is_frame_open() && frame().locals != 0) {
            is_pointer_set_ ? emit("mov", r_.sp, r_.bp)
                            : emit("add", r_.sp, std::to_string(frame().locals));
        }
        if (is_pointer_set_) {
            emit("pop", r_.bp);
        }
    }
    const auto linkage = out.phase(Phase::linkage);
    const std::int64_t popped = convention_.callee_pops ? frame().pushed_words * word_ : 0;
    emit("ret", popped != 0 ? std::to_string(popped) : "");
}

/// The 8086 cannot push a constant. The i486 takes 4 clocks to push from memory, and 2 through a
/// register.
void Generator::push_argument(const Expr& argument) {
    pass(argument, [this](const Operand& value) {
        const bool is_direct = value.is_constant()
                                   ? !is_8086() && value.value == std::int32_t(value.value)
                                   : is_8086() || !value.is_memory();
        push(is_direct ? value : in_register(value));
    });
}

void Generator::push_arguments(const Call& call) {
    const auto phase = out.phase(Phase::arguments);
    for (auto extra = call.extras.rbegin(); extra != call.extras.rend(); ++extra) {
        push_argument(**extra);
    }
    if (call.is_variadic) {
        push_argument({.value = std::ssize(call.extras)});
    }
    const std::span all{call.arguments};
    const std::span pushed = all.subspan(std::min(all.size(), target.rules.arguments.size()));
    for (std::size_t i = 0; i < pushed.size(); ++i) {
        push_argument(*pushed[convention_.pushes_first_argument_first ? i : pushed.size() - 1 - i]);
    }
}

void Generator::call(const Call& call) {
    // ENTER copies the display from the frame in BP, which a procedure parameter must bring along.
    const bool lends_frame = convention_.has_display && call.code != nullptr;
    const auto phase = out.phase(Phase::linkage);
    const std::int64_t depth = depth_;
    if (lends_frame) {
        push({Operand::Kind::frame_pointer});
    }
    push_arguments(call);
    std::vector<Passing> passings;
    for (std::size_t i = 0; i < std::min(call.arguments.size(), target.rules.arguments.size());
         ++i) {
        passings.push_back({call.arguments[i], target.rules.arguments[i], Phase::arguments});
    }
    if (call.link != nullptr && pushes_link()) {
        push_argument(*call.link);
    } else if (call.link != nullptr && !convention_.has_display) {
        passings.push_back({call.link, target.rules.link, Phase::linkage});
    }
    if (call.code != nullptr) {
        passings.push_back({call.code, 0, Phase::linkage});
    }
    pass_in_registers(std::move(passings));
    if (lends_frame) {
        pass(*call.link, [this](const Operand& link) { emit("mov", r_.bp, text_of(link)); });
    }
    emit("call", call.code != nullptr ? std::string{r_.ax} : Assembly::name_of(*call.callee));
    if (lends_frame) {
        emit("pop", r_.bp);
    }
    if (!convention_.callee_pops && depth_ != depth) {
        emit("add", r_.sp, std::to_string(depth_ - depth));
    }
    depth_ = depth;
}

void Generator::load_outer_frame(Register reg, const Procedure& outer) {
    emit("mov", name_of(reg), fmt::format("[{}-{}]", r_.bp, outer.level * word_),
         "the frame of " + outer.name);
}

/// It ends with a return, so that an observer sees the frames go.
void Generator::unwind(const Procedure& outer, Label label) {
    emit("mov", r_.bp, r_.ax);
    const Frame& landing = frames_.at(&outer);
    emit("lea", r_.sp,
         fmt::format("[{}-{}]", r_.bp, landing.locals + std::ssize(landing.saved) * word_));
    emit("mov", r_.ax, Assembly::name_of(label));
    emit("push", r_.ax);
    emit("ret");
}

} // namespace callsim::pascal::x86
