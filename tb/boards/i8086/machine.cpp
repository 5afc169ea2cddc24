#include "callsim/boards/i8086/machine.hpp"

#include "callsim/boards/i8086/board.hpp"
#include "callsim/boards/i8086/conform.hpp"
#include "callsim/boards/pascal.hpp"
#include "callsim/cpu/i8086/microcode_text.hpp"
#include "callsim/observe/stack/frame_source.hpp"
#include "callsim/toolchain/image/elf_machines.hpp"
#include "callsim/toolchain/image/formats.hpp"
#include "callsim/toolchain/masm/assembler.hpp"
#include "callsim/toolchain/nasm/assembler.hpp"
#include "callsim/toolchain/pascal/x86/back_end.hpp"

namespace callsim::i8086 {
namespace {

const ChoiceSetting assembler_syntax{"assembler.syntax",
                                     "auto",
                                     {"auto", "nasm", "masm"},
                                     "of an .asm file; auto is nasm's unless only MASM's will do"};

Translation assemble_com(const std::filesystem::path& path, const FileReader& read) {
    Translation translation = nasm::assemble_8086(path, com_segment_start, read);
    translation.image.machine = "i8086";
    return translation;
}

Translation translate_source(const std::filesystem::path& path, const Settings& settings,
                             const FileReader& read) {
    if (!is_pascal(path)) {
        const std::string syntax =
            settings.has(assembler_syntax.name) ? settings.get(assembler_syntax) : "nasm";
        Translation translation = (syntax == "nasm"   ? assemble_com
                                   : syntax == "masm" ? masm::assemble
                                                      : masm::assemble_either)(path, read);
        translation.image.machine = "i8086";
        return translation;
    }
    constexpr std::int64_t after_the_prefix = 0x10000 - 0x100;
    return compile_pascal(path, settings,
                          pascal::x86::back_end(compiler_options(settings),
                                                {"i8086", 2, after_the_prefix}, assemble_com),
                          read);
}

} // namespace

Machine machine() {
    return {
        .name = "i8086",
        .models = "Intel 8086, bus unit and execution unit",
        .accuracy =
            "every clock of an instruction as captured from a real chip, with no wait states",
        .radix = {false, 4},
        .word = {2},
        .default_entry = com_entry,
        .source_extensions = {".asm", ".pas", ".p"},
        .benchmark = "programs/i8086/benchmark.asm",
        .benchmark_variants = {"", "sim.run_ahead=false"},
        .first_view = {"cpu.eu.instruction",   "cpu.eu.micro_step", "cpu.biu.t_state",
                       "cpu.biu.status",       "cpu.biu.ale",       "cpu.biu.rd_n",
                       "cpu.biu.wr_n",         "cpu.biu.ready",     "cpu.biu.ad",
                       "cpu.biu.address",      "cpu.biu.data",      "cpu.biu.queue",
                       "cpu.biu.queue_status", "cpu.registers.ip",  "cpu.registers.ds",
                       "cpu.registers.ss",     "cpu.registers.sp",  "cpu.registers.ss_sp",
                       "cpu.registers.bp",     "cpu.registers.ax",  "cpu.alu.result"},
        .settings =
            [] {
                Settings settings =
                    with_compiler_settings(DosBoard::settings(), pascal::x86::conventions(2));
                settings.declare(assembler_syntax);
                return settings;
            },
        .translate = translate_source,
        .make_board = [](const Settings& settings, Terminal& terminal) -> std::unique_ptr<Board> {
            return std::make_unique<DosBoard>("i8086", settings, terminal);
        },
        .list_microcode = list_microcode,
        .microcode_names = microcode_names,
        .elf_number = 0x8086, // EM_386 would mean 32-bit code
        .read_frames = stack::x86_frames,
        .conform = conform,
        .refill_causes = {"fetch", "wait_states", "bus_wait"},
    };
}

} // namespace callsim::i8086
