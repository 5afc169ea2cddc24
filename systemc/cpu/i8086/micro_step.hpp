#pragma once

#include "callsim/cpu/i8086/cause.hpp"

#include <algorithm>
#include <initializer_list>
#include <span>

/// The language of the micro-program.
namespace callsim::i8086::micro {

// clang-format off
enum Operand : std::uint8_t {
    // The programmer's registers, in the order of their encoding.
    ax, cx, dx, bx, sp, bp, si, di, es, cs, ss, ds, ip, flags,
    // Latches: three for the ALU, the bus unit's address and data, a loop's count, a result's sign.
    tmpa, tmpb, tmpc, ind, opr, count, f1,
    // Constants, and where an unwanted result goes.
    zero, one, two, three, four, eight, sixteen, none,
    // Halves.
    al, ah, cl, tmpc_low,
    // What the instruction selects. A memory operand is in `opr`.
    dst, src, result, base, index, segment, acc, high, bits,
};

enum class Function : std::uint8_t {
    // In the order of their encoding.
    add, bit_or, adc, sbb, bit_and, sub, bit_xor, cmp,
    rol, ror, rcl, rcr, shl, shr, setmo, sar,
    // The other operations of instructions.
    inc, dec, complement, neg, second, daa, das, aaa, aas, extend, sign_fill, carry_fill,
    load_flags, load_low_flags, cmc, clc, stc, cli, sti, clear_direction, set_direction,
    // On whole words, leaving the flags alone.
    pass, sum, difference, toggle, times_four, advance,
    // For multiplication and division. They carry through the ALU's link, not the carry flag.
    link_add, link_left, link_right, link_negate, link_negate_high, link_compare,
    product_flags, signed_product_flags, quotient_flags, signed_quotient_flags,
    mask_interrupts,
    selected, ///< the instruction's own
    nothing,
};
// clang-format on

inline constexpr unsigned programmer_registers = flags + 1;
inline constexpr unsigned stored_operands = none + 1;
inline constexpr unsigned all_operands = bits + 1;

enum class Kind : std::uint8_t {
    internal,
    take,      ///< a byte from the queue, its sign extended
    take_high, ///< a byte from the queue, into the upper half
    take_rest, ///< that if the immediate is a word, else an idle clock
    read,
    write,
    suspend,
    flush,
    vectored, ///< an interrupt's handler is known
    halt,
    // These choose the next step, in no time.
    go_to,
    again,  ///< goes back to the start of a routine of the plan
    finish, ///< ends the instruction
};

enum class Space : std::uint8_t { memory, vectors, ports, acknowledge };

enum class Test : std::uint8_t {
    always,
    is_zero,
    is_negative,
    link,
    carry,
    overflow,
    branches,    ///< the condition of a Jcc, LOOP or JCXZ
    ends_repeat, ///< ZF ends a repeated comparison
    interrupted,
};

struct Routine;

/// At most one ALU operation, and one action on the queue or the bus. A transfer's address and
/// data are latched before the operation; a byte from the queue arrives before it too.
struct Step {
    Kind kind = Kind::internal;
    /// Of an internal step. With none, it shares the next step's first clock.
    std::uint8_t clocks = 1;

    Function function = Function::nothing;
    Operand target = none;
    Operand a = zero;
    Operand b = zero;

    Operand data = none; ///< what the queue or the bus fills, or the bus writes
    Space space = Space::memory;
    Operand in = zero; ///< the segment
    Operand at = zero; ///< the offset

    Test test = Test::always; ///< if it fails, the step is skipped in no time
    bool expected = true;
    Operand tested = zero;

    std::uint8_t back = 0;
    const Routine* next = nullptr;

    [[nodiscard]] constexpr Step taking(std::uint8_t how_many) const {
        Step step = *this;
        step.clocks = how_many;
        return step;
    }
    [[nodiscard]] constexpr Step overlapped() const { return taking(0); }

    [[nodiscard]] constexpr Step with(const Step& operation) const {
        Step step = *this;
        step.function = operation.function;
        step.target = operation.target;
        step.a = operation.a;
        step.b = operation.b;
        return step;
    }

    [[nodiscard]] constexpr Step when(Test what, Operand of = zero) const {
        Step step = *this;
        step.test = what;
        step.tested = of;
        return step;
    }
    [[nodiscard]] constexpr Step unless(Test what, Operand of = zero) const {
        Step step = when(what, of);
        step.expected = false;
        return step;
    }
};

struct Routine {
    constexpr Routine(std::string_view its_name, Cause its_cause, std::initializer_list<Step> list)
        : name{its_name}, cause{its_cause}, size_{list.size()} {
        std::ranges::copy(list, steps_.begin());
    }

    [[nodiscard]] constexpr std::span<const Step> steps() const { return {steps_.data(), size_}; }

    std::string_view name;
    Cause cause;

private:
    std::size_t size_;
    std::array<Step, 10> steps_{};
};

constexpr Step idle(std::uint8_t clocks) {
    return {.clocks = clocks};
}
constexpr Step op(Function function, Operand target, Operand a, Operand b = zero) {
    return {.function = function, .target = target, .a = a, .b = b};
}
constexpr Step move(Operand target, Operand source) {
    return op(Function::pass, target, source);
}
constexpr Step plus(Operand target, Operand a, Operand b) {
    return op(Function::sum, target, a, b);
}
constexpr Step lower(Operand target, Operand by) {
    return op(Function::difference, target, target, by);
}

constexpr Step take(Operand target) {
    return {.kind = Kind::take, .data = target};
}
constexpr Step take_high(Operand target) {
    return {.kind = Kind::take_high, .data = target};
}
constexpr Step take_rest(Operand target) {
    return {.kind = Kind::take_rest, .data = target};
}

constexpr Step read(Operand target, Operand in, Operand at) {
    return {.kind = Kind::read, .data = target, .in = in, .at = at};
}
constexpr Step read(Operand target, Space space, Operand at) {
    return {.kind = Kind::read, .data = target, .space = space, .at = at};
}
constexpr Step write(Operand in, Operand at, Operand source) {
    return {.kind = Kind::write, .data = source, .in = in, .at = at};
}
constexpr Step write(Space space, Operand at, Operand source) {
    return {.kind = Kind::write, .data = source, .space = space, .at = at};
}
constexpr Step pop(Operand target) {
    return read(target, ss, sp).with(plus(sp, sp, two));
}

constexpr Step go_to(const Routine& routine) {
    return {.kind = Kind::go_to, .next = &routine};
}
constexpr Step again(std::uint8_t routines_back = 0) {
    return {.kind = Kind::again, .back = routines_back};
}

inline constexpr Step suspend{.kind = Kind::suspend};
inline constexpr Step flush{.kind = Kind::flush};
inline constexpr Step finish{.kind = Kind::finish};

} // namespace callsim::i8086::micro
