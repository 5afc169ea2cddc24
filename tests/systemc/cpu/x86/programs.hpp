#pragma once

#include "callsim/cpu/x86/isa/instruction.hpp"
#include "callsim/testing_runs/runs.hpp"

namespace callsim::x86 {

using testing::Assignments;
using testing::Run;

std::string machine_for(Mode mode);

/// Builds a file under firmware/ or, if it is given, a text of that name.
Program build(Mode mode, const std::string& name, const std::string& text = {},
              const Assignments& settings = {});

/// Statements separated by `|` or newlines, which start at `_start` and are followed by HLT.
Program assemble(Mode mode, std::string statements, const Assignments& settings = {});

/// Machine code, which starts at its first byte.
Program from_bytes(Mode mode, Address address, std::vector<std::uint8_t> bytes,
                   const Assignments& settings = {});

} // namespace callsim::x86
