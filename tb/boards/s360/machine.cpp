#include "callsim/boards/s360/machine.hpp"

#include "callsim/boards/pascal.hpp"
#include "callsim/boards/s360/board.hpp"
#include "callsim/boards/s360/hercules.hpp"
#include "callsim/cpu/s360/microcode_text.hpp"
#include "callsim/observe/stack/frame_source.hpp"
#include "callsim/toolchain/image/elf_machines.hpp"
#include "callsim/toolchain/pascal/s360/back_end.hpp"

namespace callsim::s360 {
namespace {

constexpr FlagSetting base_tracking{
    "compiler.base_tracking", true,
    "under display, remember what r3, SP and BP hold; else every access calls CHECKBP"};
constexpr FlagSetting check_tracking{"compiler.check_tracking", false,
                                     "under display, prove at every access that they hold it"};

Translation translate_source(const std::filesystem::path& path, const Settings& settings,
                             const FileReader& read) {
    const Placement placement{settings.get(load_origin), S360Board::system_area(settings).start};
    if (!is_pascal(path)) {
        return assemble(path, placement, read);
    }
    const pascal::s360::Tracking tracking{settings.get(base_tracking),
                                          settings.get(check_tracking)};
    return compile_pascal(path, settings,
                          pascal::s360::back_end(compiler_options(settings), tracking, placement),
                          read);
}

} // namespace

Machine machine() {
    return {
        .name = "s360",
        .models = "System/360 Model 50",
        .accuracy =
            "calibrated against IBM's microcode run in simulation; decimal arithmetic is estimated",
        .radix = {false, 6},
        .word = {4, true},
        .default_entry = load_origin.initial,
        .source_extensions = {".bal", ".mlc", ".pas", ".p"},
        .benchmark = "programs/s360/benchmark.bal",
        .benchmark_variants = {""},
        .first_view = {"cpu.sequencer.instruction",
                       "cpu.sequencer.micro_step",
                       "cpu.psw.address",
                       "cpu.psw.condition_code",
                       "cpu.adder.base_register",
                       "cpu.adder.base",
                       "cpu.adder.index",
                       "cpu.adder.displacement",
                       "cpu.adder.address",
                       "cpu.working.l",
                       "cpu.working.r",
                       "cpu.working.m",
                       "cpu.working.h",
                       "cpu.alu.result",
                       "cpu.storage.kind",
                       "cpu.storage.select",
                       "cpu.storage.advance",
                       "cpu.storage.sar",
                       "cpu.storage.sdr",
                       "cpu.registers.r13",
                       "cpu.registers.r14"},
        .settings =
            [] {
                Settings settings =
                    with_compiler_settings(S360Board::settings(), pascal::s360::conventions());
                settings.declare({base_tracking, check_tracking});
                return settings;
            },
        .translate = translate_source,
        .make_board = [](const Settings& settings, Terminal& terminal) -> std::unique_ptr<Board> {
            return std::make_unique<S360Board>("s360", settings, terminal);
        },
        .list_microcode = list_microcode,
        .microcode_names = microcode_names,
        .elf_number = EM_S390,
        .read_frames = stack::s360_frames,
        .peer = {"Hercules", hercules_speed, true},
        .refill_causes = {"refetch", "wait_states", "bus_wait"},
    };
}

} // namespace callsim::s360
