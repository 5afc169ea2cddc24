#pragma once

#include "callsim/cpu/pdp11/cause.hpp"
#include "callsim/cpu/pdp11/isa/instructions.hpp"

#include <algorithm>
#include <initializer_list>

/// The language of the micro-program.
namespace callsim::pdp11::micro {

/// What a step can read; the registers and latches can also be written.
enum class Operand : std::uint8_t {
    none,
    r5,
    sp,
    pc,
    psw,
    rs,            ///< the register in the instruction's source field
    rd,            ///< the register in its destination field
    latch,         ///< holds a source operand, or a jump's target
    vector,        ///< holds the address of a trap's vector
    source,        ///< the source operand, wherever the decoder says it is
    data,          ///< the latest read's data; a step that uses it waits for it
    constant,      ///< the step's own
    rs_size,       ///< 1 for a byte, but 2 for a word and on SP and PC
    rd_size,       ///< likewise
    word_count,    ///< twice the instruction's low six bits
    branch_offset, ///< twice its low byte, signed; 0 if its condition fails
    loop_offset,   ///< word_count; 0 if rs is zero
    flag_mask,     ///< its low four bits
    alu,           ///< as an address or data: this step's result, a clock later than a register
    r0,            ///< these five are for users' routines
    r1,
    r2,
    r3,
    r4,
};

/// A register can reach the bus without passing the ALU.
constexpr bool is_register(Operand operand) {
    return (operand >= Operand::r5 && operand <= Operand::source) || operand >= Operand::r0;
}

enum class Function : std::uint8_t {
    none,
    move,
    add,
    subtract,
    set_bits,
    clear_bits,
    sign_extend, ///< of the low byte
    operate,     ///< the instruction's own operation on a source and a destination; sets the flags
};

/// The letters are those of docs/pdp11.md.
enum class Kind : std::uint8_t {
    pause,       ///< D, U: a fixed number of clocks
    alu,         ///< A
    test,        ///< C: its flags steer the sequencer, which takes two clocks more
    read,        ///< R
    write,       ///< W
    modify,      ///< M: read, then write, in one bus cycle
    output,      ///< Q: loads the data register, and so completes a W or an M
    acknowledge, ///< Q, then an interrupt acknowledge
    fetch,       ///< F: requests the next opcode, and ends the instruction
    prefetch,    ///< P: requests the next opcode, and carries on
    end,         ///< E: the last step after a P
    poll,        ///< repeats until an interrupt is requested
    bus_reset,   ///< A that turns the INIT line on or off, as the constant says
};

struct Step {
    Kind kind = Kind::alu;
    Function function = Function::none;
    Operand target = Operand::none;
    Operand a = Operand::none;
    Operand b = Operand::none;
    Operand bus = Operand::none; ///< the address of a request, or the data of an output
    bool is_operand = false;     ///< a request for a byte if the instruction is a byte one
    Word constant = 0;

    [[nodiscard]] constexpr bool needs_data() const {
        return a == Operand::data || b == Operand::data;
    }
    [[nodiscard]] constexpr bool is_late() const { return bus == Operand::alu; }
    [[nodiscard]] constexpr bool ends_instruction() const {
        return kind == Kind::fetch || kind == Kind::end;
    }
};

/// A micro-address is a routine's number and, as its last octal digit, a step.
inline constexpr unsigned steps_a_routine = 8;

struct Routine {
    std::string_view name;
    Cause cause;
    std::array<Step, steps_a_routine> steps{};
    unsigned size = 0;

    constexpr Routine(std::string_view routine_name, Cause charged_to,
                      std::initializer_list<Step> listed)
        : name{routine_name}, cause{charged_to} {
        for (const Step& step : listed) {
            steps.at(size++) = step;
        }
    }
};

constexpr Step compute(Function function, Operand target, Operand a, Operand b = Operand::none) {
    return {.function = function, .target = target, .a = a, .b = b};
}
constexpr Step compute(Function function, Operand target, Operand a, Word b) {
    return {.function = function, .target = target, .a = a, .b = Operand::constant, .constant = b};
}

constexpr Step move(Operand target, Operand value) {
    return compute(Function::move, target, value);
}
constexpr Step move(Operand target, Word value) {
    return {
        .function = Function::move, .target = target, .a = Operand::constant, .constant = value};
}
constexpr Step add(Operand target, Operand a, auto b) {
    return compute(Function::add, target, a, b);
}
constexpr Step subtract(Operand target, Operand a, auto b) {
    return compute(Function::subtract, target, a, b);
}
constexpr Step operate(Operand target, Operand source, Operand destination) {
    return compute(Function::operate, target, source, destination);
}

/// ALU operations whose result goes only to the bus.
constexpr Step pass(auto value) {
    return move(Operand::none, value);
}
constexpr Step sum(Operand a, auto b) {
    return add(Operand::none, a, b);
}

inline constexpr Step idle{};

constexpr Step pause(Word clocks) {
    return {.kind = Kind::pause, .constant = clocks};
}

constexpr Step as(Kind kind, Step step) {
    step.kind = kind;
    return step;
}

/// A request or an output straight from a register, with any ALU operation beside it.
constexpr Step on_bus(Kind kind, Operand value, Step beside = idle) {
    beside.bus = value;
    return as(kind, beside);
}
/// A request or an output of the ALU's result.
constexpr Step on_bus(Kind kind, Step result) {
    return on_bus(kind, Operand::alu, result);
}

constexpr Step read(auto... address) {
    return on_bus(Kind::read, address...);
}
constexpr Step write(auto... address) {
    return on_bus(Kind::write, address...);
}
constexpr Step output(auto... value) {
    return on_bus(Kind::output, value...);
}

/// Reads the word that a register points at, and steps the register past it.
constexpr Step read_next(Operand pointer) {
    return read(pointer, add(pointer, pointer, Word{2}));
}

/// Marks the request that moves the instruction's operand itself.
constexpr Step operand(Step request) {
    request.is_operand = true;
    return request;
}

} // namespace callsim::pdp11::micro
