#include "platform.hpp"

#include "callsim/bus/bind_all.hpp"
#include "callsim/cpu/i8086/cpu.hpp"
#include "callsim/cpu/pdp11/cpu.hpp"
#include "callsim/cpu/s360/cpu.hpp"
#include "callsim/cpu/samson/cpu.hpp"
#include "callsim/cpu/x86/cpu.hpp"
#include "callsim/observe/traces.hpp"
#include "callsim/regstack/settings.hpp"
#include "callsim/sim/hierarchy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace callsim::testing {

std::unique_ptr<Core> bare_processor(const std::string& name, const Program& program,
                                     const RunAhead::Config& clock, unsigned number) {
    const std::string_view machine = program.machine->name;
    std::unique_ptr<Core> cpu;
    if (machine == "pdp11") {
        cpu = std::make_unique<pdp11::Cpu>(name.c_str(), pdp11::Cpu::Config{clock});
    } else if (machine == "samson") {
        const samson::Segment segment{0x200000 + number * 0x10000, 0x10000};
        cpu = std::make_unique<samson::Cpu>(
            name.c_str(), samson::Config{clock, regstack::plan_from(program.settings), segment});
    } else if (machine == "s360") {
        cpu = std::make_unique<s360::Cpu>(name.c_str(), s360::Config{clock, {0x100000}});
    } else if (machine == "i8086") {
        cpu = std::make_unique<i8086::Cpu>(name.c_str(), clock);
    } else {
        cpu = std::make_unique<x86::Cpu>(name.c_str(), clock,
                                         machine == "x86-32" ? x86::Mode::x32 : x86::Mode::x64);
    }
    cpu->start_at(program.entry());
    return cpu;
}

Bare::Bare(const Program& program, const Timebase& timebase)
    : memory{"memory", {.clock = {timebase}, .ram = ample_ram}}, cpu{bare_processor("cpu", program,
                                                                                    {timebase})} {
    bind_all(*cpu, memory);
    memory.complete();
    load(memory, program);
}

Program program_at(const std::string& path, const Assignments& settings,
                   const std::string& machine) {
    return firmware("programs/" + path, settings,
                    machine.empty() ? path.substr(0, path.find('/')) : machine);
}

std::unique_ptr<Board> loaded_board(const Program& program, Terminal& terminal) {
    std::unique_ptr<Board> board = program.machine->make_board(program.settings, terminal);
    load(*board, program);
    board->prepare_for(program.image);
    board->processor().start_at(program.entry());
    return board;
}

Pins::Pins(Processor& cpu, const std::vector<ClockedShell::Pin>& pins, bool rises_first)
    : clock{"clock", cpu.timebase().duration(1), 0.5, sc_core::SC_ZERO_TIME, rises_first},
      interrupts{"interrupts", pins.size()}, shell{"shell", cpu, pins} {
    shell.clock(clock);
    shell.reset(reset);
    for (std::size_t pin = 0; pin < pins.size(); ++pin) {
        shell.interrupts[pin](interrupts[pin]);
    }
}

BusLog::BusLog(const sc_core::sc_object& root) {
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(root)) {
        tap->listen([this](Transfer transfer) {
            transfer.start -= first;
            rows.push_back(bus_trace_row(transfer));
        });
    }
}

std::string state_of(const Processor& cpu) {
    std::string state = fmt::format("{} instructions, cycles {}", cpu.instructions(),
                                    fmt::join(cpu.account(), " "));
    if (const std::optional<Stop>& stop = cpu.stop()) {
        state += fmt::format(", stop {} at {:X}", static_cast<int>(stop->reason), stop->pc);
    }
    for (std::size_t index = 0; index < cpu.register_names().size(); ++index) {
        state += fmt::format(", {}={:X}", cpu.register_names()[index], cpu.read_register(index));
    }
    return state;
}

} // namespace callsim::testing
