#pragma once

#include "callsim/cpu/i8086/register_file.hpp"

namespace callsim::i8086 {

/// What the decoder makes of an opcode and its ModRM byte: the routines to run in turn, and what
/// their operands stand for.
struct Plan {
    enum class Flow : std::uint8_t { plain, call, ret, undefined };

    std::array<const micro::Routine*, 12> routines{}; ///< a null follows the last
    std::array<Slot, micro::all_operands> slots{};
    micro::Function function = micro::Function::second;
    Flow flow = Flow::plain;
    bool is_word = true;
    bool has_word_immediate = false;
    bool holds_off_interrupts = false; ///< so that SS and SP can be loaded as a pair
};

/// `variant` is the ModRM byte or, for an opcode without one, 1 after a REP prefix and else 0.
Plan decode(Byte opcode, Byte variant);

/// The entries that no opcode starts.
struct EventPlans {
    Plan single_step;
    Plan nmi;
    Plan intr;
};

const EventPlans& event_plans();

} // namespace callsim::i8086
