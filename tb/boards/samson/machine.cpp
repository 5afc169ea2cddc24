#include "callsim/boards/samson/machine.hpp"

#include "callsim/boards/pascal.hpp"
#include "callsim/boards/samson/board.hpp"
#include "callsim/cosim/plan.hpp"
#include "callsim/cpu/samson/microcode_text.hpp"
#include "callsim/observe/stack/frame_source.hpp"
#include "callsim/toolchain/pascal/samson/back_end.hpp"

namespace callsim::samson {
namespace {

constexpr NumberSetting compiler_registers{
    "compiler.registers",
    0,
    0,
    127,
    "registers",
    "the most of each stack that a compiled procedure may need, 4 or more; 0 is the stack's depth"};

Translation translate(const std::filesystem::path& path, const Settings& settings,
                      const FileReader& read) {
    Capacity capacity{.bytes = SamsonBoard::first_segment(settings).base};
    const regstack::Plan plan = regstack::plan_from(settings);
    for (const std::size_t stack : all_stacks) {
        capacity.registers[stack] = plan.stacks[stack].registers;
    }
    if (!is_pascal(path)) {
        return assemble(path, capacity, read);
    }
    const auto registers = static_cast<unsigned>(settings.get(compiler_registers));
    if (constexpr unsigned fewest = 4; registers != 0 && registers < fewest) {
        const std::string name{compiler_registers.name};
        throw SettingError{name + " must be 0, or " + std::to_string(fewest) + " or more", {name}};
    }
    return compile_pascal(path, settings,
                          pascal::samson::back_end(compiler_options(settings), capacity, registers),
                          read);
}

} // namespace

Machine machine() {
    return {
        .name = "samson",
        .models = "SAMSON-style stack machine",
        .accuracy = "our reconstruction; its register stack equals its RTL on every cycle",
        .radix = {false, 8},
        .word = {4},
        .default_entry = 0x100,
        .source_extensions = {".sam", ".pas", ".p"},
        .benchmark = "programs/samson/benchmark.sam",
        .benchmark_variants = {"", "regstack.impl=rtl", "regstack.impl=both"},
        .first_view = {"cpu.sequencer.instruction", "cpu.sequencer.micro_step", "cpu.fetch.pc",
                       "cpu.frames.fp", "cpu.alu.result", "cpu.bus.kind", "cpu.bus.valid",
                       "cpu.bus.ready", "cpu.bus.address", "cpu.bus.data", "cpu.stacks.int.command",
                       "cpu.stacks.int.stall", "cpu.stacks.int.engine.transfer",
                       "cpu.stacks.int.engine.address", "cpu.stacks.int.engine.data"},
        .settings =
            [] {
                Settings settings =
                    with_compiler_settings(SamsonBoard::settings(), pascal::samson::conventions());
                settings.declare(compiler_registers);
                return settings;
            },
        .translate = translate,
        .make_board = [](const Settings& settings, Terminal& terminal) -> std::unique_ptr<Board> {
            return std::make_unique<SamsonBoard>("samson", settings, terminal,
                                                 cosim::plan_from(settings));
        },
        .list_microcode = list_microcode,
        .microcode_names = microcode_names,
        .elf_number = 0x5A53, // no number is assigned to it
        .read_frames = stack::samson_frames,
        .microcode_source = microcode_source,
        .load_microcode =
            [](Board& board, const microcode::Source& source) {
                dynamic_cast<SamsonBoard&>(board).cpu.load_microcode(source);
            },
        .refill_causes = {"fetch", "wait_states", "bus_wait"},
    };
}

} // namespace callsim::samson
