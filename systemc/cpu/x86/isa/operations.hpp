#pragma once

#include "callsim/cpu/x86/isa/instruction.hpp"

#include <Zydis/Zydis.h>

namespace callsim::x86 {

/// Our operation for what Zydis has decoded, before its operands are looked at.
Op operation_of(const ZydisDecodedInstruction& decoded);

} // namespace callsim::x86
