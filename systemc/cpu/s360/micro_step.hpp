#pragma once

#include "callsim/cpu/s360/micro_operand.hpp"

#include <span>

/// The language of the micro-program. A step, or microword, is one cycle: a list of orders, which
/// take effect in the order in which they are written.
namespace callsim::s360::micro {

/// What carries an order out.
enum class Unit : std::uint8_t {
    // During the cycle.
    path,    ///< a register's own path from local store, SDR, or a unit's output; or back
    adder,   ///< 32 bits
    shifter, ///< behind the adder
    mover,   ///< 8 bits
    counter, ///< the logic of a counter, a status bit or the condition code
    storage,
    decimal, ///< the stand-in for decimal arithmetic; see decimal_unit.hpp
    wait,    ///< until storage has taken SDR
    padding, ///< nothing: the cycle is there for its time alone
    require, ///< unless its test holds, the step does not happen, and a fault does
    early_note,
    // At its end.
    note, ///< tells the causes and the profile; the machine never sees it
    trap,
    branch, ///< the first whose test holds is taken
};

enum class Function : std::uint8_t {
    move,
    // These set the carry and the overflow.
    add,
    subtract,
    subtract_with_borrow,
    add_if_md,      ///< b is gated by MD's low bit
    divide_bit,     ///< (2a + F's top bit) -+ b, by a's sign; F takes in the quotient's bit
    double_decimal, ///< 2a + b, in decimal
    // These leave them.
    plus,
    offset, ///< the sum's low 24 bits
    next_word,
    previous_word, ///< the address of its last byte
    invert,
    give_sign, ///< -a if b is negative
    extend,    ///< a halfword's sign
    correct,   ///< a decimal number that has been shifted right by 1
    halve,     ///< that shift and its correction; the bit goes to Q
    // b fills the places left empty. One bit goes out to Q, and four to F. A bit that goes out on
    // the right also enters F on the left, so four such shifts leave F as one shift by 4 does.
    left_1,
    left_4,
    right_1,
    right_4,
    bit_and,
    bit_or,
    bit_xor,
    and_not,
    or_not,
    logic,  ///< the one that the opcode names
    join,   ///< two digits
    append, ///< 2a + b
    // Condition codes.
    sign,
    order,          ///< of the subtraction whose result is a
    logical_order,  ///< likewise
    carry_and_zero, ///< of a logical sum
    nonzero,
    positive, ///< 2 unless zero
    all_ones, ///< 3 if a is zero, or else 1
    // Paths with gates.
    splice,  ///< a's bytes to the left of MB, and b's from there on
    advance, ///< by the instruction's length, which also goes to the PSW
    // These have no target.
    take_source, ///< into R, which then follows what M puts in the same word of storage
    resume,      ///< a new PSW takes effect
    decimal,
    // Storage.
    read,
    fetch,
    write,     ///< the marked bytes of SDR, or all if none is marked
    write_psw, ///< whatever the key
    read_locked,
    rewrite,
};

enum class Fault : std::uint8_t {
    halfword_boundary,
    word_boundary,
    doubleword_boundary,
    odd_register,
    key_address,
    decimal_lengths,
    no_instruction,
    privileged,
    execute,
    digit,
    sign,
    fixed_overflow,
    decimal_overflow,
    divide,
    conversion,
};

enum class Note : std::uint8_t {
    // During the cycle.
    opcode_known,
    base_added,
    base_added_before_index,
    index_added,
    second_base_added,
    stored,
    base_set,
    // At its end.
    subject_known,
    loaded,
    target_loaded,
    counted,
    linked,
    branched,
};

/// Whether some bits of an operand have a value. The default always holds.
struct Test {
    Operand of;
    Word mask = 0;
    Word value = 0;
    bool is_equal = true;
};

/// Two tests that must both hold.
struct Condition {
    Test first;
    Test second;

    constexpr Condition() = default;
    constexpr Condition(Test only) : first{only} {}
    constexpr Condition(Test one, Test other) : first{one}, second{other} {}
};

/// An order without its label, which a template's argument cannot hold.
struct Action {
    Unit unit = Unit::path;
    Function function = Function::move;
    Operand target{};
    Operand a{};
    Operand b{};
    /// It acts only if a byte is ready. Then LB, MB and G step, and a byte not zero sets S1.
    bool streams = false;
    Fault fault{};
    Note note{};
    Condition condition{};

    [[nodiscard]] constexpr bool is_transfer() const { return unit <= Unit::decimal; }
    [[nodiscard]] constexpr bool is_note() const {
        return unit == Unit::note || unit == Unit::early_note;
    }
    [[nodiscard]] constexpr bool is_at_end() const { return unit >= Unit::note; }
    [[nodiscard]] constexpr bool needs_data() const {
        return unit == Unit::wait || a.place == Place::sdr || b.place == Place::sdr;
    }
    /// A fetch is not among them: it matters only if its word comes to be used.
    [[nodiscard]] constexpr bool can_miss_storage() const {
        return unit == Unit::storage && function != Function::fetch &&
               function != Function::read_locked;
    }
};

struct Order {
    Action action;
    /// Where a branch goes: a label of its routine, another routine, or an exit.
    std::string_view destination{};
};

class Step {
public:
    /// Takes a label, orders, and other steps, whose orders it adopts.
    template <typename... Parts>
    constexpr Step(const Parts&... parts) {
        (append(parts), ...);
    }

    [[nodiscard]] constexpr std::string_view label() const { return label_; }
    [[nodiscard]] constexpr std::span<const Order> orders() const {
        return {orders_.data(), size_};
    }

private:
    constexpr void append(const char* label) { label_ = label; }
    constexpr void append(const Order& order) { orders_.at(size_++) = order; }
    constexpr void append(const Step& other) {
        for (const Order& order : other.orders()) {
            append(order);
        }
    }

    std::string_view label_;
    std::array<Order, 11> orders_{};
    std::size_t size_ = 0;
};

/// It is entered at its first step. After its last comes the next routine of the opcode's plan.
struct Routine {
    std::string_view name;
    std::span<const Step> steps;
};

// Transfers.

constexpr Order on(Unit unit, Function function, Operand target, Operand a, Operand b = {}) {
    return {{.unit = unit, .function = function, .target = target, .a = a, .b = b}};
}
constexpr Order move(Operand target, Operand value) {
    return on(Unit::path, Function::move, target, value);
}

constexpr Order adder(Function function, Operand target, Operand a, Operand b = {}) {
    return on(Unit::adder, function, target, a, b);
}
constexpr Order pass(Operand target, Operand value) {
    return adder(Function::move, target, value);
}
constexpr Order add(Operand target, Operand a, Operand b) {
    return adder(Function::add, target, a, b);
}
constexpr Order subtract(Operand target, Operand a, Operand b) {
    return adder(Function::subtract, target, a, b);
}
constexpr Order offset(Operand target, Operand a, Operand b) {
    return adder(Function::offset, target, a, b);
}
constexpr Order next_word(Operand pointer) {
    return adder(Function::next_word, pointer, pointer);
}
constexpr Order previous_word(Operand pointer) {
    return adder(Function::previous_word, pointer, pointer);
}
constexpr Order shift(Function function, Operand word, Operand fill = 0) {
    return on(Unit::shifter, function, word, word, fill);
}

constexpr Order mover(Function function, Operand target, Operand u, Operand v) {
    return on(Unit::mover, function, target, u, v);
}
constexpr Order move_byte(Operand target, Operand value) {
    return mover(Function::move, target, value, {});
}
constexpr Order stream(Order order) {
    order.action.streams = true;
    return order;
}

constexpr Order set(Operand target, Function function, Operand a, Operand b = {}) {
    return on(Unit::counter, function, target, a, b);
}
inline constexpr Word minus_one = ~Word{0};
constexpr Order up(Operand counter) {
    return set(counter, Function::plus, counter, 1);
}
constexpr Order down(Operand counter) {
    return set(counter, Function::plus, counter, minus_one);
}

/// Loads SAR, and starts storage as soon as it is free.
constexpr Order access(Function function, Operand address) {
    return on(Unit::storage, function, {}, address);
}
constexpr Order read(Operand address) {
    return access(Function::read, address);
}
constexpr Order fetch(Operand address) {
    return access(Function::fetch, address);
}
constexpr Order write(Operand address) {
    return access(Function::write, address);
}

inline constexpr Order wait{{.unit = Unit::wait}};
inline constexpr Order padding{{.unit = Unit::padding}};

// Tests, and what they steer.

constexpr Test none(Operand of, Word mask) {
    return {of, mask, 0, true};
}
constexpr Test any(Operand of, Word mask) {
    return {of, mask, 0, false};
}
constexpr Test equals(Operand of, Word value) {
    return {of, ~Word{0}, value, true};
}
constexpr Test differs(Operand of, Word value) {
    return {of, ~Word{0}, value, false};
}
constexpr Test zero(Operand of) {
    return equals(of, 0);
}
constexpr Test nonzero(Operand of) {
    return differs(of, 0);
}
inline constexpr Word sign_bit = 0x8000'0000;
constexpr Test negative(Operand of) {
    return any(of, sign_bit);
}
constexpr Test not_negative(Operand of) {
    return none(of, sign_bit);
}
constexpr Test is_opcode(std::string_view mnemonic) {
    return equals(opcode, find_encoding(mnemonic)->opcode);
}
constexpr Test operator!(Test test) {
    test.is_equal = !test.is_equal;
    return test;
}
constexpr Condition operator&&(Test one, Test other) {
    return {one, other};
}

constexpr Order when(Condition condition, std::string_view destination) {
    return {{.unit = Unit::branch, .condition = condition}, destination};
}
constexpr Order go(std::string_view destination) {
    return when({}, destination);
}
constexpr Order require(Test test, Fault fault) {
    return {{.unit = Unit::require, .fault = fault, .condition = test}};
}
constexpr Order trap_if(Test test, Fault fault) {
    return {{.unit = Unit::trap, .fault = fault, .condition = test}};
}
constexpr Order note(Note what) {
    return {{.unit = what < Note::subject_known ? Unit::early_note : Unit::note, .note = what}};
}

/// The ways out of a routine, other than into one that is named.
namespace exit {
inline constexpr std::string_view next = "next";     ///< of the opcode's plan
inline constexpr std::string_view decode = "decode"; ///< to the start of that plan
inline constexpr std::string_view done = "done";
inline constexpr std::string_view late = "late";
inline constexpr std::string_view no_handler = "no handler";
} // namespace exit

// What many routines share.

/// Readies the address of the next fetch, for a next instruction that starts in mid-word. A routine
/// that does not do so ends `late`.
inline constexpr Order aim = offset(sar, iar, 2);
inline constexpr Order at_halfword = require(none(h, 1), Fault::halfword_boundary);
inline constexpr Order at_word = require(none(h, 3), Fault::word_boundary);
inline constexpr Order at_doubleword = require(none(h, 7), Fault::doubleword_boundary);
inline constexpr Order even_r1 = require(none(r1_field, 1), Fault::odd_register);
inline constexpr Order pick_byte = move(mb, h.in_word());
inline constexpr Order take_source = on(Unit::path, Function::take_source, nowhere, sdr);
inline constexpr Step store_m{move(sdr, m), write(h)};

} // namespace callsim::s360::micro
