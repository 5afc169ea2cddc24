#pragma once

#include "callsim/cpu/pdp11/micro_step.hpp"

#include <span>

namespace callsim::pdp11 {

enum TrapVector : Word {
    error_vector = 004,
    reserved_vector = 010,
    trace_vector = 014,
    iot_vector = 020,
    power_fail_vector = 024,
    emt_vector = 030,
    trap_vector = 034,
    irq2_vector = 0100,
    irq3_vector = 0270,
    console_vector = 0160002,
};

/// What the decoder makes of an opcode: the routines to run in turn, and the fields they use.
struct Plan {
    /// What is left for the sequencer to do when the routines have run.
    enum class Flow : std::uint8_t {
        plain,
        call,
        swap, ///< JSR PC,@(SP)+
        ret,
        trap,
        trap_return, ///< it goes on to a fetch or, if traced, to a trap
    };

    std::array<std::uint8_t, 4> routine_numbers;
    std::uint8_t size;
    Flow flow;
    Operation operation;
    bool is_byte;
    std::uint8_t rs;
    std::uint8_t rd;
    std::uint8_t source; ///< the register that holds the source operand when it is needed
    std::uint8_t rs_size;
    std::uint8_t rd_size;
    Word vector;

    [[nodiscard]] std::span<const std::uint8_t> routines() const {
        return {routine_numbers.data(), size};
    }
};

Plan decode(Word opcode);

/// The plans that no opcode asks for.
struct EventPlans {
    Plan interrupt;          ///< through a vector that the processor knows
    Plan vectored_interrupt; ///< through the vector that a device gives
    Plan timeout;
    Plan trace_after_return; ///< in place of the fetch that ends RTI
    Plan resume;             ///< that fetch
};

const EventPlans& event_plans();

} // namespace callsim::pdp11
