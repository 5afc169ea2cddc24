#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/core/clocked_shell.hpp"
#include "callsim/testing_runs/runs.hpp"

namespace callsim::testing {

/// A processor with no board, for a program's machine and at its entry. `number` sets samson's
/// segment apart from the others'.
std::unique_ptr<Core> bare_processor(const std::string& name, const Program& program,
                                     const RunAhead::Config& clock, unsigned number = 0);

/// A program under firmware/programs, whose folder names its machine unless another is given.
Program program_at(const std::string& path, const Assignments& settings = {},
                   const std::string& machine = {});

template <typename Memory>
void load(Memory& memory, const Program& program) {
    for (const Image::Segment& segment : program.image.segments) {
        if (memory.poke(segment.address, segment.bytes) != segment.bytes.size()) {
            throw std::out_of_range{program.name + " does not fit"};
        }
    }
}

/// RAM for any of them, which the host commits only as it is touched.
inline constexpr Placement ample_ram{{0, Address{256} << 20}};

/// Such a processor on plain RAM that holds its program.
struct Bare {
    MemorySystem memory;
    std::unique_ptr<Core> cpu;

    Bare(const Program& program, const Timebase& timebase);
};

/// The machine's own board, ready to start, in the present kernel.
std::unique_ptr<Board> loaded_board(const Program& program, Terminal& terminal);

/// A shell, and a clock and a signal for each of its inputs.
struct Pins {
    sc_core::sc_clock clock;
    sc_core::sc_signal<bool> reset{"reset"};
    sc_core::sc_vector<sc_core::sc_signal<bool>> interrupts;
    ClockedShell shell;

    explicit Pins(Processor& cpu, const std::vector<ClockedShell::Pin>& pins = {},
                  bool rises_first = true);
};

/// Keeps the transfers below a module, with their cycles counted from `first`.
struct BusLog {
    std::vector<std::string> rows;
    Cycles first = 0;

    explicit BusLog(const sc_core::sc_object& root);
};

/// Its stop, account, instructions and registers.
std::string state_of(const Processor& cpu);

} // namespace callsim::testing
