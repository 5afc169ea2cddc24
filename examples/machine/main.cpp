// The board, and the one call that makes every command know the machine.
#include "assembler.hpp"
#include "cpu.hpp"

#include <callsim/boards/board.hpp>
#include <callsim/boards/machines.hpp>
#include <callsim/cli/commands.hpp>
#include <callsim/devices/character_port.hpp>

namespace tiny {
namespace {

using callsim::Settings;

constexpr callsim::BoardShape shape{
    .frequency = 1'000'000, .address_space = 4096, .ram = 2048, .bus_width = sizeof(Word)};
constexpr Address console_address = 4092;

class TinyBoard : public callsim::Board {
public:
    TinyBoard(const sc_core::sc_module_name& name, const Settings& settings,
              callsim::Terminal& terminal)
        : Board{name, shape, settings}, console_{"console", terminal, device_timing()} {
        cpu_.bus.port.socket.bind(add_initiator("cpu"));
        map_device(console_, console_address);
        complete();
    }

    [[nodiscard]] callsim::Processor& processor() override { return cpu_; }

private:
    Cpu cpu_{"cpu", clock(), shape.ram};
    callsim::CharacterPort console_;
};

callsim::Machine machine() {
    return {
        .name = "tiny",
        .models = "an accumulator with a stack",
        .accuracy = "an example; it models no real machine",
        .radix = {.is_octal = false, .digits = 4},
        .word = {sizeof(Word)},
        .default_entry = 0,
        .source_extensions = {".tiny"},
        .benchmark = {},
        .benchmark_variants = {},
        .first_view = {"cpu.instruction", "cpu.pc", "cpu.sp", "cpu.a", "cpu.bus.address"},
        .settings = [] { return callsim::board_settings(shape); },
        .translate = [](const std::filesystem::path& path, const Settings&,
                        const callsim::FileReader& read) { return assemble(path, read); },
        .make_board = [](const Settings& settings,
                         callsim::Terminal& terminal) -> std::unique_ptr<callsim::Board> {
            return std::make_unique<TinyBoard>("tiny", settings, terminal);
        },
        .elf_number = 0x7179, // any that no other machine has
    };
}

} // namespace
} // namespace tiny

int sc_main(int argc, char* argv[]) {
    callsim::register_machine(tiny::machine());
    return callsim::cli::run_command_line(argc, argv);
}
