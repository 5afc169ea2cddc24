#pragma once

#include "callsim/boards/machines.hpp"
#include "callsim/bus/traffic.hpp"
#include "callsim/observe/output_file.hpp"
#include "callsim/sim/processor.hpp"

// Each of these streams lines to a file, which must outlive the simulation's run.
namespace callsim {

/// A line for each instruction, with the registers that it changed.
void trace_instructions(OutputFile& file, Processor& processor, Radix radix);

/// A line for each micro-step, with its transfer, and one for the instruction after its steps.
void trace_micro_steps(OutputFile& file, Processor& processor, Radix radix);

/// A CSV row for each transfer of any initiator below a module.
void trace_bus(OutputFile& file, const sc_core::sc_object& root);
std::string bus_trace_row(const Transfer& transfer);

} // namespace callsim
