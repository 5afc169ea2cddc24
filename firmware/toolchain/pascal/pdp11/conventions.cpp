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

#include "callsim/toolchain/pascal/pdp11/generator.hpp"

#include <fmt/format.h>

namespace callsim::pascal::pdp11 {
namespace {

constexpr std::int64_t most_marked_words = 63;

std::string in_frame(std::int64_t offset) {
    return number(offset) + "(R4)";
}

} // namespace

void Generator::lay_out(Procedure& procedure) {
    const bool is_counted = procedure.extras != nullptr && !uses_mark();
    const std::int64_t words =
        std::ssize(procedure.parameters) + (procedure.has_link ? 1 : 0) + (is_counted ? 1 : 0);
    place_downwards(procedure.parameters, first_argument() + 2 * words);
    // A goto from an inner procedure skips the MARKs that would have brought R5 back.
    const bool keeps_r5 = procedure.is_unwind_target && uses_mark();
    frame_bytes_[&procedure] = -place_downwards(procedure.locals, keeps_r5 ? -2 : 0);
}

void Generator::describe_frame() {
    const Procedure& procedure = running();
    for (const auto* variables : {&procedure.parameters, &procedure.locals}) {
        for (const Variable* variable : *variables) {
            out.slot(*variable);
        }
    }
    if (procedure.level == 0) {
        return;
    }
    out.slot("(caller's frame)", 0, 2);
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
    const Procedure& procedure = running();
    describe_frame();
    out.label(Assembly::name_of(procedure));
    const auto phase = out.phase(procedure.level == 0 ? Phase::none : Phase::frame);
    if (procedure.level == 0) {
        emit("MOV", "#$TOP", "SP");
    } else {
        emit("MOV", "R4", "-(SP)");
    }
    emit("MOV", "SP", "R4");
    take_frame(frame_bytes_[&procedure]);
    if (procedure.is_unwind_target && uses_mark()) {
        emit("MOV", "R5", in_frame(-2));
    }
    if (procedure.extras != nullptr) {
        find_extras();
    }
}

/// The limit leaves room for a small frame, for any call's arguments, and for the trap.
void Generator::take_frame(std::int64_t bytes) {
    if (target.has_checks && bytes > small_frame) {
        emit("MOV", "SP", "R0");
        emit("SUB", "#" + number(bytes), "R0");
        fail_unless("BHIS", Failure::stack);
        emit("CMP", "R0", "$LIMIT");
        fail_unless("BHIS", Failure::stack);
        return emit("MOV", "R0", "SP");
    }
    if (bytes != 0) {
        emit("SUB", "#" + number(bytes), "SP");
    }
    if (target.has_checks) {
        emit("CMP", "SP", "$LIMIT");
        fail_unless("BHIS", Failure::stack);
    }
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
    {
        const auto phase = out.phase(Phase::frame);
        if (frame_bytes_[&running()] != 0) {
            emit("MOV", "R4", "SP");
        }
        emit("MOV", "(SP)+", "R4");
    }
    const auto phase = out.phase(Phase::linkage);
    if (convention_ == Convention::mark_jmp) {
        emit("JMP", "(SP)");
    } else {
        emit("RTS", uses_mark() ? "R5" : "PC");
    }
}

void Generator::call(const Call& call) {
    std::int64_t words = 0;
    const auto push = [&](const Operand& value) {
        move(value, "-(SP)");
        ++words;
    };
    if (uses_mark()) {
        const auto phase = out.phase(Phase::saving);
        emit("MOV", "R5", "-(SP)");
    }
    {
        const auto phase = out.phase(Phase::arguments);
        for (auto extra = call.extras.rbegin(); extra != call.extras.rend(); ++extra) {
            push(operand(**extra, 0));
        }
        for (const Expr* argument : call.arguments) {
            push(operand(*argument, 0));
        }
        if (call.is_variadic && !uses_mark()) {
            push(Operand::constant(std::ssize(call.extras)));
        }
    }
    const auto phase = out.phase(Phase::linkage);
    if (call.link != nullptr) {
        push(operand(*call.link, 0));
    }
    if (uses_mark() && words > most_marked_words) {
        throw CompileError{call.at,
                           fmt::format("this call passes {} words, hidden ones included, "
                                       "and MARK can count only {}; use the jsr convention",
                                       words, most_marked_words)};
    }
    if (call.code != nullptr) {
        evaluate(*call.code, 0);
    }
    link(call.code != nullptr ? "(R0)" : Assembly::name_of(*call.callee), words);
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

void Generator::load_outer_frame(Register reg, const Procedure& outer) {
    const std::string result = text_of(Operand::in(reg));
    for (const Procedure* inner = &running(); inner != &outer; inner = inner->parent) {
        emit("MOV", fmt::format("{}({})", first_argument(), inner == &running() ? "R4" : result),
             result, "the frame of " + inner->parent->name);
    }
}

/// It ends with a return, so that an observer sees the frames go.
void Generator::unwind(const Procedure& outer, Label label) {
    emit("MOV", "R0", "R4");
    emit("SUB", "#" + number(frame_bytes_[&outer]), "R0");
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
