#include "callsim/boards/pdp11/machine.hpp"

#include "callsim/boards/pascal.hpp"
#include "callsim/boards/pdp11/board.hpp"
#include "callsim/boards/pdp11/conform.hpp"
#include "callsim/boards/pdp11/simh.hpp"
#include "callsim/cpu/pdp11/microcode_text.hpp"
#include "callsim/microcode/source.hpp"
#include "callsim/observe/stack/frame_source.hpp"
#include "callsim/toolchain/image/elf_machines.hpp"
#include "callsim/toolchain/pascal/pdp11/back_end.hpp"
#include "callsim/toolchain/pdp11/assembler.hpp"

namespace callsim::pdp11 {
namespace {

Translation translate(const std::filesystem::path& path, const Settings& settings,
                      const FileReader& read) {
    if (!is_pascal(path)) {
        return assemble(path, read);
    }
    constexpr Address io_page = 0160000;
    const Address top =
        std::min(settings.get(NumberSetting{"memory.size", 0, 0, 0, "", ""}), io_page);
    return compile_pascal(path, settings, pascal::pdp11::back_end(compiler_options(settings), top),
                          read);
}

} // namespace

Machine machine() {
    return {
        .name = "pdp11",
        .models = "K1801VM1A (BK-0010), microsequenced",
        .accuracy = "every bus cycle on the same clock as a model derived from the die",
        .radix = {true, 6},
        .word = {2},
        .default_entry = 01000,
        .source_extensions = {".mac", ".pas", ".p"},
        .benchmark = "programs/pdp11/benchmark.mac",
        .benchmark_variants = {"", "sim.run_ahead=false"},
        .first_view = {"cpu.sequencer.instruction", "cpu.sequencer.micro_address",
                       "cpu.sequencer.micro_step", "cpu.registers.pc", "cpu.registers.sp",
                       "cpu.registers.r5", "cpu.registers.r0", "cpu.registers.psw",
                       "cpu.alu.result", "cpu.bus.kind", "cpu.bus.sync", "cpu.bus.din",
                       "cpu.bus.dout", "cpu.bus.wtbt", "cpu.bus.rply", "cpu.bus.ad",
                       "cpu.bus.address", "cpu.bus.data_in", "cpu.bus.data_out"},
        .settings =
            [] {
                return with_compiler_settings(Vm1Board::settings(), pascal::pdp11::conventions());
            },
        .translate = translate,
        .make_board = [](const Settings& settings, Terminal& terminal) -> std::unique_ptr<Board> {
            return std::make_unique<Vm1Board>("pdp11", settings, terminal);
        },
        .list_microcode = list_microcode,
        .microcode_names = microcode_names,
        .elf_number = EM_PDP11,
        .read_frames = stack::pdp11_frames,
        .conform = conform,
        .peer = {"SIMH", simh_speed},
        .microcode_source = microcode_source,
        .load_microcode =
            [](Board& board, const microcode::Source& source) {
                dynamic_cast<Vm1Board&>(board).cpu.sequencer.load_microcode(source);
            },
    };
}

} // namespace callsim::pdp11
