#include "callsim/cpu/pdp11/microcode_text.hpp"

#include "callsim/cpu/pdp11/decoder.hpp"
#include "callsim/cpu/pdp11/isa/disassembler.hpp"
#include "callsim/cpu/pdp11/microcode.hpp"
#include "callsim/cpu/pdp11/user_microcode.hpp"

#include <fmt/format.h>

namespace callsim::pdp11 {
namespace {

using micro::Function;
using micro::Kind;
using micro::Operand;
using micro::Step;

std::string operand_text(Operand operand, const Step& step) {
    return operand == Operand::constant
               ? fmt::format("{:o}", step.constant)
               : std::string{operand_names[static_cast<std::size_t>(operand)]};
}

std::string result_text(const Step& step) {
    constexpr std::array<std::string_view, 8> patterns = {
        "",          "{0}",        "{0} + {1}",   "{0} - {1}",
        "{0} | {1}", "{0} & ~{1}", "extend({0})", "op({0}, {1})"};
    static_assert(patterns.size() == static_cast<std::size_t>(Function::operate) + 1);
    return fmt::format(fmt::runtime(patterns[static_cast<std::size_t>(step.function)]),
                       operand_text(step.a, step), operand_text(step.b, step));
}

/// The exact text also says what the listing leaves to the step's letter, or out.
std::string bus_text(const Step& step, bool is_exact) {
    const bool is_unnamed = step.is_late() && step.target == Operand::none;
    std::string value = is_unnamed       ? result_text(step)
                        : step.is_late() ? operand_text(step.target, step)
                                         : operand_text(step.bus, step);
    if (is_exact && is_unnamed && step.function == Function::move && is_register(step.a)) {
        value = "pass(" + value + ")";
    }
    const std::string address = (is_exact && step.is_operand ? " operand [" : " [") + value + "]";
    switch (step.kind) {
    case Kind::read:
        return "read" + address;
    case Kind::write:
        return "write" + address;
    case Kind::modify:
        return "read and write" + address;
    case Kind::fetch:
        return "fetch" + address;
    case Kind::prefetch:
        return "prefetch" + address;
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
        return "";
    }
}

microcode::Step words_of(const Step& step, bool is_exact) {
    microcode::Step written;
    std::vector<microcode::Order>& orders = written.orders;
    if (const std::string bus = bus_text(step, is_exact); !bus.empty()) {
        orders.push_back({bus});
    }
    if (step.target != Operand::none || (step.function != Function::none && !step.is_late())) {
        const std::string target =
            step.target != Operand::none ? operand_text(step.target, step) + " <- " : "";
        // In the order in which the bus sees the register.
        orders.insert(step.is_late() || step.kind == Kind::output ? orders.begin() : orders.end(),
                      microcode::Order{target + result_text(step)});
    }
    if (is_exact && (step.kind == Kind::test || step.kind == Kind::end)) {
        orders.push_back({step.kind == Kind::test ? "test" : "end"});
    }
    if (orders.empty()) {
        orders.push_back({"nothing"});
    }
    return written;
}

bool same_name(std::string_view left, std::string_view right) {
    return microcode::normal(left) == microcode::normal(right);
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

/// Routines that are listed together.
struct Chain {
    std::string title;
    std::vector<std::size_t> numbers;
};

Chain chain_of(Word opcode, std::string_view name) {
    const Plan plan = decode(opcode);
    Chain chain{fmt::format("{} ({:06o})\n", name, opcode),
                {plan.routines().begin(), plan.routines().end()}};
    if (plan.flow == Plan::Flow::trap_return) {
        chain.numbers.push_back(event_plans().resume.routines().front());
    }
    return chain;
}

Chain chain_of(Word opcode) {
    return chain_of(opcode, disassemble(0, {opcode}).text);
}

/// An instruction with a destination is shown on a register and in memory.
std::vector<Chain> chains_of(const Instruction& instruction) {
    constexpr Word on_r1 = 001;
    constexpr Word through_r1 = 011;
    const Word opcode = instruction.opcode;
    if (instruction.operation == Operation::jmp || instruction.operation == Operation::jsr) {
        return {chain_of(opcode | through_r1)};
    }
    if (instruction.format == Format::destination ||
        instruction.format == Format::source_destination ||
        instruction.format == Format::register_destination) {
        return {chain_of(opcode | on_r1), chain_of(opcode | through_r1)};
    }
    return {chain_of(opcode, instruction.mnemonic)};
}

std::vector<Chain> chains_named(std::string_view name) {
    for (const Instruction& instruction : instructions()) {
        if (same_name(instruction.mnemonic, name)) {
            return chains_of(instruction);
        }
    }
    if (const auto opcode = microcode::number_in(name, 8); opcode && *opcode <= 0177777) {
        return {chain_of(static_cast<Word>(*opcode))};
    }
    Chain chain;
    for (std::size_t number = 0; number < micro::control_store.size(); ++number) {
        if (same_name(micro::control_store[number]->name, name) ||
            same_name(unique_name(number), name) || same_name("all", name)) {
            chain.numbers.push_back(number);
        }
    }
    return {chain};
}

} // namespace

std::string letter_of(const Step& step) {
    constexpr std::string_view letters = "DACRWMQQFPEAA";
    static_assert(letters.size() == static_cast<std::size_t>(Kind::bus_reset) + 1);
    return fmt::format("{}{}{}", step.needs_data() ? "?" : "",
                       letters[static_cast<std::size_t>(step.kind)], step.is_late() ? "'" : "");
}

std::string transfer_of(const Step& step) {
    return words_of(step, false).text();
}

std::string unique_name(std::size_t number) {
    const micro::Routine& routine = *micro::control_store[number];
    if (!routine.name.starts_with("destination")) {
        return std::string{routine.name};
    }
    const Kind kind = std::ranges::find_if(routine.steps, &Step::is_operand)->kind;
    return fmt::format("{} {}",
                       kind == Kind::read    ? "read"
                       : kind == Kind::write ? "write"
                                             : "modify",
                       routine.name);
}

std::string list_microcode(std::string_view name) {
    std::string text;
    for (const Chain& chain : chains_named(name)) {
        text += (text.empty() ? "" : "\n") + chain.title;
        for (const std::size_t number : chain.numbers) {
            text += list_routine(number);
        }
    }
    return text;
}

microcode::Source microcode_source(std::string_view name) {
    microcode::Source source;
    for (const Chain& chain : chains_named(name)) {
        for (const std::size_t number : chain.numbers) {
            const micro::Routine& routine = *micro::control_store[number];
            microcode::Routine written{unique_name(number)};
            for (unsigned i = 0; i < routine.size; ++i) {
                written.steps.emplace_back(words_of(routine.steps[i], true)).cause =
                    cause_names[static_cast<std::size_t>(routine.cause)];
            }
            if (std::ranges::count(source.routines, written.name, &microcode::Routine::name) == 0) {
                source.routines.push_back(std::move(written));
            }
        }
    }
    return source;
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
