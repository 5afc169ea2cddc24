// The three calling conventions. From high addresses to low, a frame holds:
//
//     jsr                  mark-jmp             mark-rts
//                          the caller's R5      the caller's R5
//     further arguments    further arguments    further arguments    (the first lowest)
//     arguments            arguments            arguments            (the last lowest)
//     their count
//     static link          static link          static link
//                          MARK n               MARK n
//     return address                            return address
//     the caller's R4      the caller's R4      the caller's R4      <- R4
//     locals               locals               locals
//     saved registers      saved registers      saved registers
//
// Without a frame pointer the locals start a word higher, and offsets still count from there.

#include "callsim/toolchain/pascal/pdp11/generator.hpp"

#include <fmt/format.h>

namespace callsim::pascal::pdp11 {
namespace {

constexpr std::int64_t most_marked_words = 63;

std::string in_frame(std::int64_t offset) {
    return number(offset) + "(R4)";
}

} // namespace

void Generator::lay_out_frame() {
    const Procedure& procedure = running();
    const bool is_counted = procedure.extras != nullptr && !uses_mark();
    const std::int64_t words =
        std::ssize(procedure.parameters) + (procedure.has_link ? 1 : 0) + (is_counted ? 1 : 0);
    place_downwards(procedure.parameters, first_argument() + 2 * words);
    if (procedure.link != nullptr) {
        procedure.link->offset = first_argument();
    }
    std::vector<Variable*> locals = procedure.locals;
    std::erase_if(locals, [this](const Variable* each) { return !is_in_frame(*each); });
    // A goto from an inner procedure skips the MARKs that would have brought R5 back.
    const bool keeps_r5 = procedure.is_unwind_target && uses_mark();
    const std::int64_t top = has_frame_pointer() ? 0 : 2;
    frames_[&procedure] = {top - place_downwards(locals, keeps_r5 ? -2 : top), saved_registers()};
}

void Generator::describe_frame() {
    const Procedure& procedure = running();
    for (const auto* variables : {&procedure.parameters, &procedure.locals}) {
        for (const Variable* variable : *variables) {
            if (is_in_frame(*variable)) {
                out.slot(*variable);
            }
        }
    }
    if (procedure.level == 0) {
        return;
    }
    if (has_frame_pointer()) {
        out.slot("(caller's frame)", 0, 2);
    }
    if (convention_ != Convention::mark_jmp) {
        out.slot("(return address)", 2, 2);
    }
    if (uses_mark()) {
        out.slot("(MARK)", first_argument() - 2, 2);
    }
    if (procedure.has_link) {
        out.slot("(static link)", first_argument(), 2);
    }
}

void Generator::enter() {
    describe_frame();
    out.label(Assembly::name_of(running()));
    depth_ = 0;
}

/// The limit leaves room for a small frame, for any call's arguments, and for a leaf's frame.
void Generator::open_frame() {
    const Procedure& procedure = running();
    const Frame& frame = frames_[&procedure];
    const auto phase = out.phase(procedure.level == 0 ? Phase::none : Phase::frame);
    if (procedure.level == 0) {
        emit("MOV", "#$TOP-" + number(out.gap_before(Assembly::Area::stack, target)), "SP");
    } else if (has_frame_pointer()) {
        emit("MOV", "R4", "-(SP)");
    }
    if (has_frame_pointer()) {
        emit("MOV", "SP", "R4");
    }
    take_space(frame.locals);
    for (const Register saved : frame.saved) {
        const auto saving = out.phase(Phase::saving);
        push(Operand::in(saved));
    }
    if (target.has_checks && !procedure.is_leaf) {
        const auto checking = out.phase(Phase::checks);
        emit("CMP", "SP", "$LIMIT");
        fail_unless("BHIS", Failure::stack);
    }
    if (procedure.is_unwind_target && uses_mark()) {
        emit("MOV", "R5", in_frame(-2));
    }
    if (procedure.extras != nullptr) {
        find_extras();
    }
}

void Generator::take_space(std::int64_t bytes) {
    if (target.has_checks && bytes > small_frame) {
        const auto phase = out.phase(Phase::checks);
        emit("MOV", "SP", "R0");
        emit("SUB", "#" + number(bytes), "R0");
        fail_unless("BHIS", Failure::stack);
        emit("CMP", "R0", "$LIMIT");
        fail_unless("BHIS", Failure::stack);
    }
    if (bytes != 0) {
        emit("SUB", "#" + number(bytes), "SP");
        depth_ += bytes;
    }
}

void Generator::push(const Operand& value) {
    move(value, "-(SP)");
    depth_ += 2;
}

void Generator::find_extras() {
    const auto phase = out.phase(Phase::arguments);
    const Procedure& procedure = running();
    const std::int64_t link_words = procedure.has_link ? 1 : 0;
    const std::int64_t fixed_words = std::ssize(procedure.parameters) + link_words;
    if (uses_mark()) {
        emit("MOV", in_frame(first_argument() - 2), "R0", "the MARK counts all the arguments");
        emit("SUB", "#MARK+" + number(fixed_words), "R0");
    } else {
        emit("MOV", in_frame(first_argument() + 2 * link_words), "R0");
    }
    store(Operand::of(*procedure.extra_count), Operand::in(0));
    emit("MOV", "R4", "R0");
    emit("ADD", "#" + number(first_argument() + 2 * (fixed_words + (uses_mark() ? 0 : 1))), "R0");
    store(Operand::of(*procedure.extras), Operand::in(0));
}

void Generator::leave() {
    if (running().level == 0) {
        return emit("HALT");
    }
    if (is_frame_open()) {
        const Frame& frame = frames_[&running()];
        for (auto saved = frame.saved.rbegin(); saved != frame.saved.rend(); ++saved) {
            const auto phase = out.phase(Phase::saving);
            emit("MOV", "(SP)+", text_of(Operand::in(*saved)));
        }
        const auto phase = out.phase(Phase::frame);
        if (frame.locals != 0) {
            has_frame_pointer() ? emit("MOV", "R4", "SP")
                                : emit("ADD", "#" + number(frame.locals), "SP");
        }
        if (has_frame_pointer()) {
            emit("MOV", "(SP)+", "R4");
        }
    }
    const auto phase = out.phase(Phase::linkage);
    if (convention_ == Convention::mark_jmp) {
        emit("JMP", "(SP)");
    } else {
        emit("RTS", uses_mark() ? "R5" : "PC");
    }
}

void Generator::call(const Call& call) {
    const std::int64_t depth = depth_;
    std::int64_t words = 0;
    const auto push_argument = [&](const Expr& argument) {
        pass(argument, [this](const Operand& value) { push(value); });
        ++words;
    };
    if (uses_mark()) {
        const auto phase = out.phase(Phase::saving);
        push(Operand::in(5));
    }
    {
        const auto phase = out.phase(Phase::arguments);
        for (auto extra = call.extras.rbegin(); extra != call.extras.rend(); ++extra) {
            push_argument(**extra);
        }
        for (const Expr* argument : call.arguments) {
            push_argument(*argument);
        }
        if (call.is_variadic && !uses_mark()) {
            push_argument({.value = std::ssize(call.extras)});
        }
    }
    const auto phase = out.phase(Phase::linkage);
    if (call.link != nullptr) {
        push_argument(*call.link);
    }
    if (uses_mark() && words > most_marked_words) {
        throw CompileError{call.at,
                           fmt::format("this call passes {} words, hidden ones included, "
                                       "and MARK can count only {}; use the jsr convention",
                                       words, most_marked_words)};
    }
    if (call.code != nullptr) {
        pass_in_registers({{call.code, 0, Phase::linkage}});
    }
    link(call.code != nullptr ? "(R0)" : Assembly::name_of(*call.callee), words);
    depth_ = depth;
}

/// From the last argument's push to the arguments' removal.
void Generator::link(std::string_view callee, std::int64_t words) {
    const std::string mark = "#MARK+" + number(words);
    if (convention_ == Convention::mark_jmp) {
        emit("MOV", mark, "R5");
        return emit("JSR", "R5", callee);
    }
    if (convention_ == Convention::mark_rts) {
        emit("MOV", mark, "-(SP)");
        emit("MOV", "SP", "R5");
    }
    emit("JSR", "PC", callee);
    if (!uses_mark() && words != 0) {
        emit("ADD", "#" + number(2 * words), "SP");
    }
}

/// It ends with a return, so that an observer sees the frames go.
void Generator::unwind(const Procedure& outer, Label label) {
    emit("MOV", "R0", "R4");
    const Frame& landing = frames_[&outer];
    emit("SUB", "#" + number(landing.locals + 2 * std::ssize(landing.saved)), "R0");
    emit("MOV", "R0", "SP");
    if (uses_mark()) {
        emit("MOV", in_frame(-2), "R5");
    }
    emit("MOV", "#" + Assembly::name_of(label), "-(SP)");
    emit("RTS", "PC");
}

/// The first transfer to a coroutine comes here, with its procedure in R4.
void Generator::write_coroutine_start() {
    out.label("$BEGIN");
    if (uses_mark()) {
        emit("MOV", "R5", "-(SP)");
    }
    emit("CLR", "-(SP)");
    link("(R4)", 1);
    fail(Failure::coroutine_end);
}

} // namespace callsim::pascal::pdp11
