#include "callsim/cpu/i8086/microcode_text.hpp"

#include "callsim/cpu/i8086/decoder.hpp"
#include "callsim/cpu/i8086/isa/disassembler.hpp"

#include <fmt/format.h>

#include <set>

namespace callsim::i8086 {
namespace {

// clang-format off
constexpr std::array function_names = {
    "add", "or", "adc", "sbb", "and", "sub", "xor", "cmp",
    "rol", "ror", "rcl", "rcr", "shl", "shr", "setmo", "sar",
    "inc", "dec", "not", "neg", "second", "daa", "das", "aaa", "aas", "extend", "sign_fill", "carry_fill",
    "load_flags", "load_low_flags", "cmc", "clc", "stc", "cli", "sti", "cld", "std",
    "pass", "+", "-", "toggle", "times_four", "advance",
    "link_add", "link_left", "link_right", "link_negate", "link_negate_high", "link_compare",
    "product_flags", "signed_product_flags", "quotient_flags", "signed_quotient_flags",
    "mask_interrupts", "operation"};
constexpr std::array test_names = {"", "zero", "negative", "link", "carry", "overflow", "taken", "ZF ends it", "interrupted"};
// clang-format on
static_assert(function_names.size() == static_cast<std::size_t>(micro::Function::nothing));

std::string operation_text(const micro::Step& step) {
    const auto& names = RegisterFile::names;
    const std::string_view name = function_names.at(static_cast<std::size_t>(step.function));
    const std::string target =
        step.target == micro::none ? "" : fmt::format("{} := ", names[step.target]);
    if (step.function == micro::Function::pass) {
        return fmt::format("{}{}", target, names[step.a]);
    }
    if (name.size() == 1) {
        return fmt::format("{}{} {} {}", target, names[step.a], name, names[step.b]);
    }
    return fmt::format("{}{}({}{})", target, name, names[step.a],
                       step.b == micro::zero ? "" : fmt::format(", {}", names[step.b]));
}

std::string action_text(const micro::Step& step) {
    const auto& names = RegisterFile::names;
    const std::array<std::string_view, 4> spaces = {names[step.in], "0", "port", "inta"};
    const std::string place =
        fmt::format("{}:[{}]", spaces.at(static_cast<std::size_t>(step.space)), names[step.at]);
    const std::string_view data = names[step.data];
    switch (step.kind) {
    case micro::Kind::internal:
        return step.function == micro::Function::nothing ? "idle" : "";
    case micro::Kind::take:
        return fmt::format("{} := queue", data);
    case micro::Kind::take_high:
        return fmt::format("{}.high := queue", data);
    case micro::Kind::take_rest:
        return fmt::format("{}.high := queue, if a word", data);
    case micro::Kind::read:
        return fmt::format("{} := {}", data, place);
    case micro::Kind::write:
        return fmt::format("{} := {}", place, data);
    case micro::Kind::suspend:
        return "suspend prefetching";
    case micro::Kind::flush:
        return "flush the queue";
    case micro::Kind::go_to:
        return fmt::format("go to {}", step.next->name);
    case micro::Kind::again:
        return "repeat";
    case micro::Kind::finish:
        return "next instruction";
    case micro::Kind::vectored:
        return "the handler is at tmpb:tmpa";
    case micro::Kind::halt:
        return "wait for an interrupt";
    }
    return {};
}

std::string clocks_text(const micro::Step& step) {
    switch (step.kind) {
    case micro::Kind::internal:
        return std::to_string(step.clocks);
    case micro::Kind::take:
    case micro::Kind::take_high:
    case micro::Kind::take_rest:
        return "1";
    case micro::Kind::read:
    case micro::Kind::write:
        return "bus";
    default:
        return "";
    }
}

struct Form {
    Disassembly example;
    Plan plan;
};

/// Every opcode: with a register and with [bx], or with and without REP.
std::vector<Form> all_forms() {
    std::vector<Form> forms;
    for (unsigned number = 0; number < 256 * 16; ++number) {
        const auto opcode = static_cast<Byte>(number / 16);
        const auto variant = static_cast<Byte>(
            has_modrm(opcode) ? (number / 2 % 8) << 3 | (number % 2 == 0 ? 0xC3 : 7) : number % 2);
        if (is_prefix(opcode) || without_alias(opcode) != opcode) {
            continue;
        }
        const std::vector<Byte> bytes = has_modrm(opcode) ? std::vector{opcode, variant}
                                        : variant == 0    ? std::vector{opcode}
                                                          : std::vector<Byte>{0xF3, opcode};
        if (const Plan plan = decode(opcode, variant); plan.flow != Plan::Flow::undefined) {
            forms.push_back({disassemble(0, bytes), plan});
        }
    }
    return forms;
}

void list_routine(const micro::Routine& routine, std::set<const micro::Routine*>& listed,
                  std::string& text) {
    if (!listed.insert(&routine).second) {
        return;
    }
    text += fmt::format("\n{}:\n", routine.name);
    for (const micro::Step& step : routine.steps()) {
        text += fmt::format("  {:>3}  {}\n", clocks_text(step), transfer_of(step));
    }
    for (const micro::Step& step : routine.steps()) {
        if (step.kind == micro::Kind::go_to) {
            list_routine(*step.next, listed, text);
        }
    }
}

} // namespace

std::string transfer_of(const micro::Step& step) {
    std::string text = action_text(step);
    if (step.function != micro::Function::nothing) {
        text += (text.empty() ? "" : "; ") + operation_text(step);
    }
    if (step.test == micro::Test::always) {
        return text;
    }
    return fmt::format(
        "{} {}{}: {}", step.expected ? "if" : "unless",
        step.tested == micro::zero ? "" : fmt::format("{} is ", RegisterFile::names[step.tested]),
        test_names.at(static_cast<std::size_t>(step.test)), text);
}

std::string list_microcode(std::string_view mnemonic) {
    std::string lower{mnemonic};
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    std::string forms;
    std::string steps;
    std::set<decltype(Plan::routines)> seen;
    std::set<const micro::Routine*> listed;
    for (const Form& form : all_forms()) {
        if (form.example.mnemonic != lower || !seen.insert(form.plan.routines).second) {
            continue;
        }
        forms += fmt::format("{:<24} loader", form.example.text);
        for (const micro::Routine* routine : form.plan.routines) {
            if (routine != nullptr) {
                forms += fmt::format(", {}", routine->name);
                list_routine(*routine, listed, steps);
            }
        }
        forms += '\n';
    }
    return forms.empty()
               ? ""
               : forms + "\nloader:\n    2  take the opcode, and any ModRM byte\n" + steps;
}

std::vector<std::string> microcode_names() {
    std::set<std::string> names;
    for (const Form& form : all_forms()) {
        names.insert(form.example.mnemonic);
    }
    return {names.begin(), names.end()};
}

} // namespace callsim::i8086
