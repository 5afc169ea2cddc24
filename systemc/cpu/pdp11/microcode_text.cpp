#include "callsim/cpu/pdp11/microcode_text.hpp"

#include "callsim/cpu/pdp11/decoder.hpp"
#include "callsim/cpu/pdp11/isa/disassembler.hpp"
#include "callsim/cpu/pdp11/microcode.hpp"

#include <fmt/format.h>

#include <charconv>

namespace callsim::pdp11 {
namespace {

using micro::Function;
using micro::Kind;
using micro::Operand;
using micro::Step;

std::string operand_text(Operand operand, const Step& step) {
    constexpr std::array<std::string_view, 19> names = {"-",
                                                        "r5",
                                                        "sp",
                                                        "pc",
                                                        "psw",
                                                        "rs",
                                                        "rd",
                                                        "latch",
                                                        "vector",
                                                        "source",
                                                        "data",
                                                        "",
                                                        "size",
                                                        "size",
                                                        "2n",
                                                        "(offset if taken)",
                                                        "(2n if rs != 0)",
                                                        "flags",
                                                        "alu"};
    static_assert(names.size() == static_cast<std::size_t>(Operand::alu) + 1);
    return operand == Operand::constant ? fmt::format("{:o}", step.constant)
                                        : std::string{names[static_cast<std::size_t>(operand)]};
}

std::string result_text(const Step& step) {
    constexpr std::array<std::string_view, 8> patterns = {
        "",          "{0}",        "{0} + {1}",   "{0} - {1}",
        "{0} | {1}", "{0} & ~{1}", "extend({0})", "op({0}, {1})"};
    static_assert(patterns.size() == static_cast<std::size_t>(Function::operate) + 1);
    return fmt::format(fmt::runtime(patterns[static_cast<std::size_t>(step.function)]),
                       operand_text(step.a, step), operand_text(step.b, step));
}

std::string bus_text(const Step& step) {
    const bool is_unnamed = step.is_late() && step.target == Operand::none;
    const std::string value = is_unnamed       ? result_text(step)
                              : step.is_late() ? operand_text(step.target, step)
                                               : operand_text(step.bus, step);
    switch (step.kind) {
    case Kind::read:
        return "read [" + value + "]";
    case Kind::write:
        return "write [" + value + "]";
    case Kind::modify:
        return "read and write [" + value + "]";
    case Kind::fetch:
        return "fetch [pc]";
    case Kind::prefetch:
        return "prefetch [pc]";
    case Kind::output:
        return "out <- " + value;
    case Kind::acknowledge:
        return "acknowledge the interrupt";
    case Kind::pause:
        return fmt::format("{} clocks", step.constant);
    case Kind::poll:
        return "poll for an interrupt";
    case Kind::bus_reset:
        return fmt::format("init <- {}", step.constant);
    default:
        return step.target == Operand::none ? result_text(step) : "";
    }
}

bool same_name(std::string_view left, std::string_view right) {
    return std::ranges::equal(left, right, [](unsigned char a, unsigned char b) {
        return std::tolower(a) == std::tolower(b);
    });
}

std::string list_routine(std::size_t number) {
    const micro::Routine& routine = *micro::control_store[number];
    std::string text = fmt::format("{}:\n", routine.name);
    for (unsigned i = 0; i < routine.size; ++i) {
        text += fmt::format("  {:04o}  {:<4} {}\n", number * micro::steps_a_routine + i,
                            letter_of(routine.steps[i]), transfer_of(routine.steps[i]));
    }
    return text;
}

std::string list_opcode(Word opcode, const std::string& title) {
    const Plan plan = decode(opcode);
    std::string text = fmt::format("{} ({:06o})\n", title, opcode);
    for (const std::uint8_t number : plan.routines()) {
        text += list_routine(number);
    }
    if (plan.flow == Plan::Flow::trap_return) {
        text += list_routine(event_plans().resume.routines().front());
    }
    return text;
}

std::string list_opcode(Word opcode) {
    return list_opcode(opcode, disassemble(0, {opcode}).text);
}

/// An instruction with a destination is shown on a register and in memory.
std::string list_instruction(const Instruction& instruction) {
    constexpr Word r1 = 001;
    constexpr Word through_r1 = 011;
    const Word opcode = instruction.opcode;
    if (instruction.operation == Operation::jmp || instruction.operation == Operation::jsr) {
        return list_opcode(opcode | through_r1);
    }
    if (instruction.format == Format::destination ||
        instruction.format == Format::source_destination ||
        instruction.format == Format::register_destination) {
        return list_opcode(opcode | r1) + "\n" + list_opcode(opcode | through_r1);
    }
    return list_opcode(opcode, std::string{instruction.mnemonic});
}

} // namespace

std::string letter_of(const Step& step) {
    constexpr std::string_view letters = "DACRWMQQFPEAA";
    static_assert(letters.size() == static_cast<std::size_t>(Kind::bus_reset) + 1);
    return fmt::format("{}{}{}", step.needs_data() ? "?" : "",
                       letters[static_cast<std::size_t>(step.kind)], step.is_late() ? "'" : "");
}

std::string transfer_of(const Step& step) {
    const std::string bus = bus_text(step);
    if (step.target == Operand::none) {
        return bus.empty() ? "nothing" : bus;
    }
    std::string assignment = operand_text(step.target, step) + " <- " + result_text(step);
    if (bus.empty()) {
        return assignment;
    }
    // In the order in which the bus sees the register.
    return step.is_late() || step.kind == Kind::output ? assignment + "; " + bus
                                                       : bus + "; " + assignment;
}

std::string list_microcode(std::string_view name) {
    for (const Instruction& instruction : instructions()) {
        if (same_name(instruction.mnemonic, name)) {
            return list_instruction(instruction);
        }
    }
    std::string text;
    for (std::size_t number = 0; number < micro::control_store.size(); ++number) {
        if (same_name(micro::control_store[number]->name, name) || same_name("all", name)) {
            text += list_routine(number);
        }
    }
    name.remove_prefix(name.starts_with("0o") ? 2 : 0);
    Word opcode = 0;
    const auto [end, error] = std::from_chars(name.begin(), name.end(), opcode, 8);
    return error == std::errc{} && end == name.end() ? list_opcode(opcode) : text;
}

std::vector<std::string> microcode_names() {
    std::vector<std::string> names{"all"};
    for (const Instruction& instruction : instructions()) {
        names.emplace_back(instruction.mnemonic);
    }
    for (const micro::Routine* routine : micro::control_store) {
        names.emplace_back(routine->name);
    }
    return names;
}

} // namespace callsim::pdp11
