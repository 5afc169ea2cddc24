// The two calling conventions. The stack grows upwards, and a frame holds:
//
//     display                                      os
//     the frames of levels 0 to its own   <- SP    a save area of 18 words   <- r13
//     the caller's frame                           the static link
//     the return address
//     the caller's r12
//     room for r5 to r8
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
    return target.has_display ? display_bytes_ + 12 + 16 : save_area_bytes + 4;
}

std::vector<Variable*> Generator::variables_in_frame() const {
    std::vector<Variable*> variables = running().parameters;
    variables.insert(variables.end(), running().locals.begin(), running().locals.end());
    if (running().level == 0) {
        std::ranges::copy_if(program.globals, std::back_inserter(variables),
                             [](const Variable* global) { return global->initial.empty(); });
    }
    std::erase_if(variables, [this](const Variable* each) { return !is_in_frame(*each); });
    return variables;
}

void Generator::lay_out_frame() {
    const std::vector<Variable*> variables = variables_in_frame();
    std::int64_t offset = first_parameter();
    for (const bool scalars : {true, false}) {
        for (Variable* variable : variables) {
            if (variable->is_scalar == scalars) {
                variable->offset = std::exchange(offset, offset + variable->bytes);
            }
        }
    }
    if (running().link != nullptr) {
        running().link->offset = save_area_bytes;
    }
    frame_bytes_[&running()] = offset;
    at_labels_.clear();
}

void Generator::describe_frame() {
    const Procedure& procedure = running();
    for (const Variable* variable : variables_in_frame()) {
        out.slot(*variable);
    }
    if (!target.has_display) {
        out.slot("(save area)", 0, save_area_bytes);
        return procedure.link != nullptr && is_in_frame(*procedure.link) ? out.slot(*procedure.link)
                                                                         : void();
    }
    out.slot("(display)", 0, std::int64_t{4} * (procedure.level + 1));
    if (procedure.level != 0) {
        out.slot("(caller's frame)", display_bytes_, 4);
        out.slot("(return address)", display_bytes_ + 4, 4);
        out.slot("(r12)", display_bytes_ + 8, 4);
    }
    std::int64_t offset = display_bytes_ + 12;
    for (const Register saved : saved_registers()) {
        out.slot(fmt::format("({})", register_names.at(saved)),
                 offset + std::int64_t{4} * (number_of(saved) - 5), 4);
    }
}

void Generator::enter() {
    defined_.clear();
    was_wrong_ = false;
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
    }
    emit("ST", 13, above_r10(4));
    emit("ST", 10, "8(,13)");
}

/// Under `display`, with r10 at the frame. Under `os`, SAVE and RETURN move them all.
void Generator::move_saved_registers(bool saves) {
    const std::vector<Register> saved = saved_registers();
    if (!target.has_display || saved.empty()) {
        return;
    }
    const auto phase = out.phase(Phase::saving);
    const int first = number_of(saved.front());
    const std::int64_t offset = display_bytes_ + 12 + std::int64_t{4} * (first - 5);
    saved.size() == 1 ? emit(saves ? "ST" : "L", first, above_r10(offset))
                      : emit(saves ? "STM" : "LM", first,
                             fmt::format("{},{}(10)", number_of(saved.back()), offset));
}

/// The limit leaves room for the start of the next frame, with any call's arguments.
void Generator::open_frame() {
    pages_.make_room();
    move_saved_registers(true);
    const auto phase = out.phase(running().level == 0 ? Phase::none : Phase::frame);
    const std::int64_t bytes = frame_bytes_[&running()];
    bytes < base_reach ? emit("LA", 10, above_r10(bytes))
                       : apply("A", 10, Operand::constant(bytes));
    if (target.has_checks) {
        const auto checking = out.phase(Phase::checks);
        emit("C", 10, "LIMIT");
        fail_unless("BNH", Failure::stack);
    }
}

void Generator::leave() {
    pages_.make_room();
    last_bases_ = std::exchange(bases_, std::nullopt).value_or(Bases{});
    if (running().level == 0) {
        return pages_.emit("B", "FINISH");
    }
    const auto in_phase = [this](Phase part, std::string_view mnemonic, std::string_view operands) {
        const auto phase = out.phase(part);
        pages_.emit(mnemonic, operands);
    };
    if (!target.has_display) {
        in_phase(Phase::frame, "L", "13,4(,13)");
        return in_phase(Phase::saving, "RETURN",
                        running().result != nullptr ? "(14,12),RC=(15)" : "(14,12)");
    }
    if (is_frame_open()) {
        in_phase(Phase::frame, "L", "10,SP");
        move_saved_registers(false);
    }
    in_phase(Phase::frame, "L", "1," + above_r10(display_bytes_));
    in_phase(Phase::frame, "ST", "1,SP");
    in_phase(Phase::saving, "L", "12," + above_r10(display_bytes_ + 8));
    in_phase(Phase::linkage, "L", "3," + above_r10(display_bytes_ + 4));
    in_phase(Phase::linkage, "BR", "3");
}

void Generator::call(const Call& call) {
    std::int64_t offset = first_parameter();
    for (const Expr* argument : call.arguments) {
        const auto phase = out.phase(Phase::arguments);
        pass(*argument, [&](const Operand& value) {
            const int source = number_of(in_register(value).reg);
            pages_.make_room();
            emit("ST", source, based(std::exchange(offset, offset + 4), 0, 10));
        });
    }
    const auto phase = out.phase(Phase::linkage);
    std::vector<Passing> passings;
    if (call.code != nullptr || call.callee->level > 1) {
        passings.push_back({call.link, link_register, Phase::linkage});
    }
    if (call.code != nullptr) {
        passings.push_back({call.code, 0, Phase::linkage});
    }
    pass_in_registers(std::move(passings));
    if (call.code == nullptr) {
        load_procedure(0, *call.callee);
    }
    pages_.emit("BALR", target.has_display ? "3,15" : "14,15");
    bases_ = Bases{};
}

void Generator::load_outer_frame(Register reg, const Procedure& outer) {
    pages_.make_room();
    const int number = number_of(reg);
    emit("L", number, "SP");
    emit("L", number, based(std::int64_t{4} * outer.level, 0, number),
         "the frame of " + outer.name);
}

void Generator::unwind(const Procedure& outer, Label label) {
    pages_.make_room();
    target.has_display ? emit("ST", 15, "SP") : emit("LR", 13, "15");
    emit("LR", 10, "15");
    apply("A", 10, Operand::constant(frame_bytes_[&outer]));
    pages_.jump_far(label);
}

} // namespace callsim::pascal::s360
