#include "callsim/boards/x86/microcode.hpp"

#include "callsim/boards/x86/machine.hpp"
#include "callsim/cpu/x86/isa/decoder.hpp"
#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/run/child.hpp"
#include "callsim/run/simulation.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace callsim::x86 {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr Address example_address = 0x10000;
constexpr Address operand_address = 0x20000;

struct Example {
    Bytes bytes;
    std::string text;
    std::string mnemonic; ///< in upper case, without a prefix such as REP
};

/// Each opcode after each escape, with each register field, on EBX and on the memory there.
std::vector<Bytes> candidates(Mode mode) {
    const auto selector = static_cast<std::uint8_t>(code_selector(mode));
    const std::uint8_t vex = mode == Mode::x64 ? 0xF0 : 0x70;
    std::vector<Bytes> all = {
        {0xCD, 0x80}, {0x9A, 0, 0, 1, 0, selector, 0}, {0xEA, 0, 0, 1, 0, selector, 0}};
    std::vector<Bytes> escapes = {{},           {0x0F}, {0x0F, 0x38}, {0xF3},
                                  {0xF3, 0x0F}, {0x66}, {0xF2, 0x0F}, {0x66, 0x0F}};
    for (std::uint8_t prefix = 0; prefix < 4; ++prefix) {
        escapes.push_back({0xC4, 0xE2, static_cast<std::uint8_t>(vex | prefix)});
    }
    escapes.push_back({0xC4, 0xE3, static_cast<std::uint8_t>(vex | 0x0B)});
    if (mode == Mode::x64) {
        escapes.insert(escapes.begin(), {{0x48}, {0x48, 0x0F}});
    }
    for (const Bytes& escape : escapes) {
        // Downwards, since an opcode on bytes comes before its fellow on words.
        for (unsigned opcode = 0x100; opcode-- > 0;) {
            for (unsigned field = 0; field < 16; ++field) {
                Bytes& bytes = all.emplace_back(escape);
                bytes.push_back(static_cast<std::uint8_t>(opcode));
                bytes.push_back(
                    static_cast<std::uint8_t>((field & 1) * 0xC0 | field / 2 << 3 | bx));
            }
        }
    }
    all.push_back({0xC8, 8, 0, 2}); // ENTER with a display
    return all;
}

/// Whether the bytes start with a prefix that their instruction does not need, or name a fixed
/// address, which would not be the examples' memory.
bool is_poor_example(const Instruction& in, const Bytes& bytes) {
    const bool has_memory = std::ranges::any_of(in.operands, &Operand::is_memory);
    const bool picks_sse = in.op == Op::sse && bytes[1] == 0x0F;
    const bool is_string = in.op >= Op::movs && in.op <= Op::scas;
    return in.op < Op::hlt || (has_memory && !is_string && in.base != bx) ||
           (bytes.front() == 0x66 && in.op != Op::widen && in.op != Op::spread_sign &&
            !picks_sse) ||
           (bytes.front() == 0xF2 && !picks_sse) ||
           (in.prefixes != 0 && bytes.front() != 0x0F && bytes.front() != 0xF3 &&
            bytes.front() != 0x66 && bytes.front() != 0xC4 && bytes[1] != 0x0F);
}

/// One for each mnemonic and kind of operands.
std::vector<Example> examples_for(Mode mode) {
    std::vector<Example> examples;
    std::set<std::string> seen;
    for (Bytes& bytes : candidates(mode)) {
        bytes.resize(longest_instruction);
        const std::optional<Instruction> in = decode(mode, example_address, bytes);
        if (!in || is_poor_example(*in, bytes)) {
            continue;
        }
        bytes.resize(in->length);
        const std::string text = disassemble(mode, example_address, bytes);
        const std::string_view name =
            std::string_view{text}.substr(text.starts_with("rep") ? text.find(' ') + 1 : 0);
        const std::string mnemonic = upper_case(name.substr(0, name.find(' ')));
        std::string form = fmt::format("{} {} {} {}", mnemonic, static_cast<int>(in->op),
                                       in->op >= Op::movs && in->op <= Op::scas && name != text,
                                       in->op == Op::enter ? in->second_immediate : 0);
        for (const Operand& operand : in->operands) {
            form += operand.is_memory()                   ? 'm'
                    : operand.is_immediate()              ? 'i'
                    : operand.kind == Operand::Kind::none ? '-'
                                                          : 'r';
        }
        // CVTPI2PS and its like belong with MMX.
        if (!mnemonic.starts_with("CVTPI") && seen.insert(form).second) {
            examples.push_back({bytes, text, mnemonic});
        }
    }
    std::ranges::stable_sort(examples, {}, &Example::mnemonic);
    return examples;
}

/// EAX is 1, ECX 2 and EDX 0. The other registers point at a far pointer to the example.
void set_scene(Board& board, Mode mode, const Instruction& in) {
    Processor& cpu = board.processor();
    const Address top = cpu.read_register(sp);
    for (const Register number : {bx, si, di}) {
        cpu.write_register(number, operand_address);
    }
    cpu.write_register(ax, in.op == Op::syscall ? 60 : 1); // a system call is to exit
    cpu.write_register(cx, 2);
    cpu.write_register(bp, top);
    for (const Address pointer : {operand_address, top}) {
        board.poke(pointer, Bytes{0, 0, example_address >> 16, 0, 0, 0, 0, 0});
        board.poke(pointer + in.size, Bytes{static_cast<std::uint8_t>(code_selector(mode)), 0});
    }
    if (in.op == Op::ldmxcsr) {
        board.poke(operand_address, Bytes{0x80, 0x1F, 0, 0});
    }
}

std::string steps_of(Mode mode, const Example& example) {
    const Machine machine = mode == Mode::x64 ? machine_64() : machine_32();
    Program program{.machine = &machine, .settings = machine.settings()};
    program.image.segments.push_back({example_address, example.bytes});
    ScriptedTerminal terminal{""};
    Simulation simulation{program, terminal};
    set_scene(simulation.board(), mode,
              decode(mode, example_address, example.bytes).value_or(Instruction{}));

    std::vector<std::pair<std::string, unsigned>> steps; // with how often each repeats
    bool has_retired = false;
    simulation.processor().retired.listen([&](const Retirement&) { has_retired = true; });
    simulation.processor().micro_steps.listen([&](const MicroEvent& clock) {
        if (has_retired || clock.transfer == "stall") {
            return;
        }
        const std::string text =
            fmt::format("{:<14}{}{}", clock.label.substr(0, clock.label.find(' ')), clock.transfer,
                        clock.transfer == "microcode" ? " (not published)" : "");
        if (steps.empty() || steps.back().first != text) {
            steps.emplace_back(text, 0);
        }
        ++steps.back().second;
    });
    constexpr Cycles longest_routine = 400;
    const Stop stop = simulation.run(longest_routine);

    std::string lines;
    unsigned clocks = 0;
    for (const auto& [text, count] : steps) {
        lines += fmt::format("  {:>3}  {}\n", count, text);
        clocks += count;
    }
    return has_retired ? fmt::format("{}: {} clock{}\n{}", example.text, clocks,
                                     clocks == 1 ? "" : "s", lines)
                       : fmt::format("{}: faults: {}\n", example.text, stop.message);
}

} // namespace

std::string list_microcode(Mode mode, std::string_view name) {
    const std::string wanted = upper_case(name);
    std::string text;
    for (const Example& example : examples_for(mode)) {
        if (wanted == "ALL" || wanted == example.mnemonic) {
            const auto steps = run_in_child([&](const Ask&) { return steps_of(mode, example); });
            text += (text.empty() ? "" : "\n") + steps.get<std::string>();
        }
    }
    return text;
}

std::vector<std::string> microcode_names(Mode mode) {
    std::vector<std::string> names{"all"};
    for (const Example& example : examples_for(mode)) {
        names.push_back(example.mnemonic);
    }
    return names;
}

} // namespace callsim::x86
