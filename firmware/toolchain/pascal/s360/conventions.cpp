// The two calling conventions. The stack grows upwards, and a frame holds:
//
//     display                                      os
//     the frames of levels 0 to its own   <- SP    a save area of 18 words   <- r13
//     the caller's frame                           the static link
//     the return address
//     the caller's r12
//     arguments                                    arguments
//     locals                                       locals
//
// The caller stores the arguments above r10, where the callee's frame will be. The globals are in
// the main program's frame.

#include "callsim/toolchain/pascal/s360/generator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal::s360 {
namespace {

constexpr std::int64_t save_area_bytes = 72;

std::string above_r10(std::int64_t offset) {
    return fmt::format("{}(,10)", offset);
}

} // namespace

std::int64_t Generator::first_parameter() const {
    return target.has_display ? display_bytes_ + 12 : save_area_bytes + 4;
}

std::vector<Variable*> Generator::variables_of(const Procedure& procedure) const {
    std::vector<Variable*> variables = procedure.parameters;
    variables.insert(variables.end(), procedure.locals.begin(), procedure.locals.end());
    if (procedure.level == 0) {
        std::ranges::copy_if(program.globals, std::back_inserter(variables),
                             [](const Variable* global) { return global->initial.empty(); });
    }
    return variables;
}

void Generator::lay_out(const Procedure& procedure) {
    const std::vector<Variable*> variables = variables_of(procedure);
    std::int64_t offset = first_parameter();
    for (const bool scalars : {true, false}) {
        for (Variable* variable : variables) {
            if (variable->is_scalar == scalars) {
                variable->offset = std::exchange(offset, offset + variable->bytes);
            }
        }
    }
    frame_bytes_[&procedure] = offset;
}

void Generator::describe_frame() {
    const Procedure& procedure = running();
    for (const Variable* variable : variables_of(procedure)) {
        out.slot(*variable);
    }
    if (!target.has_display) {
        out.slot("(save area)", 0, save_area_bytes);
        return procedure.level > 1 ? out.slot("(static link)", save_area_bytes, 4) : void();
    }
    out.slot("(display)", 0, std::int64_t{4} * (procedure.level + 1));
    if (procedure.level != 0) {
        out.slot("(caller's frame)", display_bytes_, 4);
        out.slot("(return address)", display_bytes_ + 4, 4);
        out.slot("(r12)", display_bytes_ + 8, 4);
    }
}

void Generator::enter() {
    describe_frame();
    pages_.begin(running());
    const auto phase = out.phase(running().level == 0 ? Phase::none : Phase::frame);
    if (running().level == 0) {
        enter_main();
    } else if (target.has_display) {
        enter_with_display();
    } else {
        enter_with_save_area();
    }
    if (target.has_display) {
        emit("ST", 10, above_r10(std::int64_t{4} * running().level));
        emit("LR", 3, "10");
        emit("ST", 3, "SP");
        emit("ST", 3, "BP");
    } else {
        emit("LR", 13, "10");
    }
    const Block own{running().level, 0};
    bases_ = {own, own};
    take_frame();
}

void Generator::enter_main() {
    emit("LR", 12, "15");
    emit("L", 11, "=A(RUNTIME)");
    emit("L", 9, "=A(STACK)");
    emit("LR", 10, "9");
}

void Generator::enter_with_display() {
    {
        const auto phase = out.phase(Phase::saving);
        emit("ST", 12, above_r10(display_bytes_ + 8));
    }
    {
        const auto phase = out.phase(Phase::linkage);
        emit("LR", 12, "15");
        emit("ST", 3, above_r10(display_bytes_ + 4));
    }
    if (running().level == 1) {
        emit("ST", 9, above_r10(0));
    } else {
        pages_.emit("MVC", fmt::format("0({},10),0(2)", 4 * running().level), "the display");
    }
    emit("L", 1, "SP");
    emit("ST", 1, above_r10(display_bytes_));
}

void Generator::enter_with_save_area() {
    {
        const auto phase = out.phase(Phase::saving);
        pages_.emit("SAVE", "(14,12)");
    }
    {
        const auto phase = out.phase(Phase::linkage);
        emit("LR", 12, "15");
        if (running().level > 1) {
            emit("ST", 2, above_r10(save_area_bytes), "the static link");
        }
    }
    emit("ST", 13, above_r10(4));
    emit("ST", 10, "8(,13)");
}

/// The limit leaves room for the start of the next frame, with any call's arguments.
void Generator::take_frame() {
    const std::int64_t bytes = frame_bytes_[&running()];
    bytes < base_reach ? emit("LA", 10, above_r10(bytes))
                       : apply("A", 10, Operand::constant(bytes));
    if (target.has_checks) {
        emit("C", 10, "LIMIT");
        fail_unless("BNH", Failure::stack);
    }
}

void Generator::leave() {
    pages_.make_room();
    if (running().level == 0) {
        return pages_.emit("B", "FINISH");
    }
    const auto in_phase = [this](Phase part, std::string_view mnemonic, std::string_view operands) {
        const auto phase = out.phase(part);
        pages_.emit(mnemonic, operands);
    };
    if (target.has_display) {
        in_phase(Phase::frame, "L", "10,SP");
        in_phase(Phase::frame, "L", "1," + above_r10(display_bytes_));
        in_phase(Phase::frame, "ST", "1,SP");
        in_phase(Phase::saving, "L", "12," + above_r10(display_bytes_ + 8));
        in_phase(Phase::linkage, "L", "3," + above_r10(display_bytes_ + 4));
        return in_phase(Phase::linkage, "BR", "3");
    }
    const bool is_function = running().result != nullptr;
    if (is_function) {
        in_phase(Phase::arguments, "LR", "15,4");
    }
    in_phase(Phase::frame, "L", "13,4(,13)");
    in_phase(Phase::saving, "RETURN", is_function ? "(14,12),RC=(15)" : "(14,12)");
}

void Generator::call(const Call& call) {
    std::int64_t offset = first_parameter();
    for (const Expr* argument : call.arguments) {
        const auto phase = out.phase(Phase::arguments);
        evaluate(*argument, 0);
        emit("ST", 4, based(std::exchange(offset, offset + 4), 0, 10));
    }
    const auto phase = out.phase(Phase::linkage);
    if (call.code != nullptr || call.callee->level > 1) {
        const Operand link = operand(*call.link, 0);
        pages_.make_room();
        move(2, link);
    }
    const Operand code = call.code != nullptr ? operand(*call.code, 0) : Operand{};
    pages_.make_room();
    call.code != nullptr ? move(15, code)
                         : emit("L", 15, fmt::format("=A({})", Assembly::name_of(*call.callee)));
    pages_.emit("BALR", target.has_display ? "3,15" : "14,15");
    bases_ = Bases{};
    if (call.has_result && !target.has_display) {
        const auto result = out.phase(Phase::arguments);
        emit("LR", 4, "15");
    }
}

void Generator::load_outer_frame(Register reg, const Procedure& outer) {
    pages_.make_room();
    const int number = number_of(reg);
    if (target.has_display) {
        emit("L", number, "SP");
        return emit("L", number, based(std::int64_t{4} * outer.level, 0, number),
                    "the frame of " + outer.name);
    }
    for (const Procedure* inner = &running(); inner != &outer; inner = inner->parent) {
        emit("L", number, based(save_area_bytes, 0, inner == &running() ? 13 : number),
             "the frame of " + inner->parent->name);
    }
}

void Generator::unwind(const Procedure& outer, Label label) {
    pages_.make_room();
    target.has_display ? emit("ST", 4, "SP") : emit("LR", 13, "4");
    emit("LR", 10, "4");
    apply("A", 10, Operand::constant(frame_bytes_[&outer]));
    pages_.jump_far(label);
}

} // namespace callsim::pascal::s360
