#pragma once

#include "callsim/cpu/samson/datapath.hpp"

namespace callsim::samson {

/// The micro-steps of one instruction, compiled from their table. It takes a cycle at least.
using Routine = void (*)(Datapath&);

/// A routine for each opcode.
class ControlStore {
public:
    Routine& operator[](Opcode opcode) { return routines_[static_cast<std::size_t>(opcode)]; }

private:
    std::array<Routine, encodings.size()> routines_{};
};

void add_arithmetic_routines(ControlStore& routines);
void add_memory_routines(ControlStore& routines);
void add_jump_routines(ControlStore& routines);
void add_call_routines(ControlStore& routines);
void add_process_routines(ControlStore& routines);

/// Enters the procedure at the program counter as the first process.
void boot(Datapath& d);

/// Throws Fault unless the line, which came from the address, starts a procedure.
Header checked_header(std::uint64_t line, Word address);

/// Ends the process whose outermost procedure has returned.
void end_process(Datapath& d);

/// Lets the next process that is ready run, and queues this one behind it.
void yield(Datapath& d);

/// Takes an interrupt, and signals its semaphore. A process that waited there goes to the head of
/// the ready queue; false if there was none.
bool signal_interrupt(Datapath& d);

} // namespace callsim::samson
