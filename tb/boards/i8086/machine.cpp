#include "callsim/boards/i8086/machine.hpp"

#include "callsim/boards/i8086/board.hpp"
#include "callsim/cpu/i8086/microcode_text.hpp"
#include "callsim/toolchain/image/formats.hpp"
#include "callsim/toolchain/nasm/assembler.hpp"

namespace callsim::i8086 {

Machine machine() {
    return {
        .name = "i8086",
        .models = "Intel 8086, bus unit and execution unit",
        .accuracy =
            "every clock of an instruction as captured from a real chip, with no wait states",
        .radix = {false, 4},
        .default_entry = com_entry,
        .source_extensions = {".asm"},
        .benchmark = "programs/i8086/benchmark.asm",
        .benchmark_variants = {"", "sim.run_ahead=false"},
        .first_view = {"cpu.eu.instruction", "cpu.eu.micro_step", "cpu.biu.t_state",
                       "cpu.biu.status", "cpu.biu.address", "cpu.biu.data", "cpu.biu.queue",
                       "cpu.biu.queue_status", "cpu.registers.ip", "cpu.registers.ss",
                       "cpu.registers.sp", "cpu.registers.ss_sp", "cpu.registers.bp",
                       "cpu.registers.ax", "cpu.alu.result"},
        .settings = DosBoard::settings,
        .translate =
            [](const std::filesystem::path& path, const Settings&, const FileReader& read) {
                Translation translation = nasm::assemble_8086(path, com_segment_start, read);
                translation.image.machine = "i8086";
                return translation;
            },
        .make_board = [](const Settings& settings, Terminal& terminal) -> std::unique_ptr<Board> {
            return std::make_unique<DosBoard>("i8086", settings, terminal);
        },
        .list_microcode = list_microcode,
        .microcode_names = microcode_names,
    };
}

} // namespace callsim::i8086
