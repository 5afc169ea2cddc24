#include "callsim/boards/s360/machine.hpp"

#include "callsim/boards/s360/board.hpp"
#include "callsim/toolchain/s360/assembler.hpp"

namespace callsim::s360 {

Machine machine() {
    return {
        .name = "s360",
        .models = "System/360 Model 50",
        .accuracy =
            "calibrated against IBM's microcode run in simulation; decimal arithmetic is estimated",
        .radix = {false, 6},
        .default_entry = load_origin.initial,
        .source_extensions = {".bal", ".mlc"},
        .benchmark = "programs/s360/benchmark.bal",
        .benchmark_variants = {""},
        .first_view = {"cpu.sequencer.instruction", "cpu.sequencer.micro_step", "cpu.psw.address",
                       "cpu.psw.condition_code", "cpu.adder.base_register", "cpu.adder.base",
                       "cpu.adder.index", "cpu.adder.displacement", "cpu.adder.address",
                       "cpu.alu.result", "cpu.storage.kind", "cpu.storage.address",
                       "cpu.storage.data", "cpu.registers.r13", "cpu.registers.r14"},
        .settings = S360Board::settings,
        .translate =
            [](const std::filesystem::path& path, const Settings& settings,
               const FileReader& read) {
                return assemble(path,
                                {settings.get(load_origin), S360Board::system_area(settings).start},
                                read);
            },
        .make_board = [](const Settings& settings, Terminal& terminal) -> std::unique_ptr<Board> {
            return std::make_unique<S360Board>("s360", settings, terminal);
        },
    };
}

} // namespace callsim::s360
