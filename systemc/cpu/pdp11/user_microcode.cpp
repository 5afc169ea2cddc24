#include "callsim/cpu/pdp11/user_microcode.hpp"

#include "callsim/cpu/pdp11/isa/disassembler.hpp"
#include "callsim/cpu/pdp11/microcode.hpp"
#include "callsim/cpu/pdp11/microcode_text.hpp"

#include <fmt/format.h>

namespace callsim::pdp11 {
namespace {

using microcode::Error;

/// A micro-address has ten bits.
constexpr unsigned micro_addresses = 1U << 10;

/// The operands that a new instruction can have, and a built-in one that has the same.
struct Shape {
    Word bits;
    Word like;
    bool has_address = false;
};
constexpr auto shape_names = std::to_array<std::string_view>(
    {"none", "count", "register", "register, register", "address", "register, address"});
constexpr auto shapes = std::to_array<Shape>({{0, 0},
                                              {077, 006400},
                                              {07, 000200},
                                              {0707, 004000},
                                              {077, 000100, true},
                                              {0777, 004000, true}});

constexpr auto flow_names = std::to_array<std::string_view>({"plain", "call", "return"});
constexpr std::array flows = {Plan::Flow::plain, Plan::Flow::call, Plan::Flow::ret};

std::size_t number_of_routine(const microcode::Routine& written) {
    std::vector<std::string> names;
    for (std::size_t number = 0; number < micro::control_store.size(); ++number) {
        if (names.emplace_back(microcode::normal(unique_name(number))) ==
            microcode::normal(written.name)) {
            return number;
        }
    }
    microcode::refuse_unknown(written.line, written.name, "one of the built-in routines", names);
}

/// What "op" does in a new instruction: the operation of one that works on a word.
Operation operation_of(const microcode::Routine& written, std::span<const UserStep> steps) {
    std::vector<std::string_view> names;
    std::vector<Operation> operations;
    for (const Instruction& it : instructions()) {
        if (it.operation >= Operation::clr && it.operation <= Operation::exclusive_or &&
            it.operation != Operation::mark && !it.is_byte) {
            names.push_back(it.mnemonic);
            operations.push_back(it.operation);
        }
    }
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (steps[index].step.function == micro::Function::operate &&
            !written.attributes.contains("operation")) {
            throw Error{written.steps[index].line,
                        R"(to use "op", a new instruction needs a line such as "operation ADD")"};
        }
    }
    return operations[written.choice("operation", names)];
}

} // namespace

UserMicrocode::UserMicrocode(const microcode::Source& source)
    : routines_(micro::control_store.size()), free_address_{micro::control_store.size() *
                                                            micro::steps_a_routine} {
    for (const microcode::Routine& written : source.routines) {
        const std::size_t number =
            written.is_instruction ? routines_.size() : number_of_routine(written);
        routines_.resize(std::max(routines_.size(), number + 1));
        define(number, written);
        if (written.is_instruction) {
            add_instruction(number, written);
        }
    }
}

void UserMicrocode::define(std::size_t number, const microcode::Routine& written) {
    UserRoutine& routine = routines_[number];
    for (const microcode::Step& step : written.steps) {
        routine.steps.push_back(parse_step(written, step));
    }
    check_paths(routine.steps, written,
                written.is_instruction ? nullptr : micro::control_store[number]);

    // An edited routine keeps its row while it fits there.
    routine.address = static_cast<unsigned>(number * micro::steps_a_routine);
    if (written.is_instruction || routine.steps.size() > micro::steps_a_routine) {
        const auto rows = (routine.steps.size() - 1) / micro::steps_a_routine + 1;
        if (free_address_ + rows * micro::steps_a_routine > micro_addresses) {
            throw Error{written.line,
                        fmt::format("the control store has room for {} more steps, "
                                    "and this routine has {}",
                                    micro_addresses - free_address_, routine.steps.size())};
        }
        routine.address = free_address_;
        free_address_ += static_cast<unsigned>(rows * micro::steps_a_routine);
    }
    const std::string_view name =
        written.is_instruction ? written.name : micro::control_store[number]->name;
    for (std::size_t index = 0; index < routine.steps.size(); ++index) {
        SequencerDisplay::StepText& text = routine.texts.emplace_back(
            SequencerDisplay::describe(routine.steps[index].step, routine.address + index, name));
        if (routine.steps[index].jump != UserStep::Jump::none) {
            text.transfer += "; " + microcode::Step{{written.steps[index].orders.back()}}.text();
        }
    }
}

void UserMicrocode::add_instruction(std::size_t number, const microcode::Routine& written) {
    for (const Instruction& it : instructions()) {
        if (microcode::normal(it.mnemonic) == microcode::normal(written.name)) {
            throw Error{written.line, fmt::format("{} is built in; edit the routines that "
                                                  "\"callsim microcode {} -o FILE\" writes",
                                                  it.mnemonic, it.mnemonic)};
        }
    }
    const Shape shape = shapes[written.choice("operands", shape_names)];
    const std::uint64_t first = written.opcode(8);
    const unsigned line = written.attributes.at("opcode").line;
    if (first > 0177777 || (first & shape.bits) != 0) {
        throw Error{line, fmt::format("an opcode has 16 bits, and with these operands its bits "
                                      "{:06o} are zero",
                                      shape.bits)};
    }
    const Operation operation = operation_of(written, routines_[number].steps);
    for (Word operands = 0; operands <= shape.bits; ++operands) {
        // A register has no address, so that mode stays reserved.
        if ((operands & ~shape.bits) != 0 ||
            (shape.has_address && destination_mode(operands) == 0)) {
            continue;
        }
        const auto opcode = static_cast<Word>(first | operands);
        const auto like = static_cast<Word>(shape.like | operands);
        // It is decoded like JMP or JSR, up to the last routine.
        Plan plan = shape.has_address ? decode(like) : Plan{};
        plan.size = std::max<std::uint8_t>(plan.size, 1);
        plan.rs_size = plan.rd_size = 2;
        plan.routine_numbers.at(plan.size - 1) = static_cast<std::uint8_t>(number);
        plan.flow = flows[written.choice("flow", flow_names)];
        plan.operation = operation;
        plan.rs = static_cast<std::uint8_t>(source_register(opcode));
        plan.rd = static_cast<std::uint8_t>(destination_register(opcode));
        plan.source = latch_register;
        if (find_instruction(opcode) != nullptr ||
            !opcodes_.emplace(opcode, NewOpcode{plan, written.name, like}).second) {
            throw Error{line, fmt::format("opcode {:06o} is taken; the VM1 leaves free 007000 to "
                                          "007777, 070000 to 073777, 075000 to 076777 and "
                                          "170000 to 177777, among others",
                                          opcode)};
        }
    }
}

const Plan* UserMicrocode::plan_of(Word opcode) const {
    const auto found = opcodes_.find(opcode);
    return found != opcodes_.end() ? &found->second.plan : nullptr;
}

std::optional<std::string> UserMicrocode::disassemble(Word address,
                                                      std::array<Word, 3> words) const {
    const auto found = opcodes_.find(words[0]);
    if (found == opcodes_.end()) {
        return std::nullopt;
    }
    words[0] = found->second.like;
    std::string text = pdp11::disassemble(address, words).text;
    return text.replace(0, text.find(' '), found->second.mnemonic);
}

} // namespace callsim::pdp11
