#pragma once

#include "callsim/cpu/s360/datapath.hpp"
#include "callsim/cpu/s360/micro_step.hpp"
#include "callsim/cpu/s360/packed.hpp"

// Where in the datapath each of the micro-program's operands is.

namespace callsim::s360 {

constexpr bool is_working_register(micro::Place place) {
    return place >= micro::Place::l && place <= micro::Place::buffer;
}

constexpr Datapath::Register working_register(micro::Place place) {
    constexpr auto first = static_cast<unsigned>(micro::Place::l);
    static_assert(static_cast<unsigned>(micro::Place::buffer) - first ==
                  Datapath::Register::buffer);
    return static_cast<Datapath::Register>(static_cast<unsigned>(place) - first);
}

constexpr bool is_general_register(micro::Place place) {
    return place >= micro::Place::r1 && place <= micro::Place::gpr_j;
}

[[gnu::always_inline]] inline unsigned general_register(const Datapath& d, micro::Place place) {
    using enum micro::Place;
    switch (place) {
    case r1_odd:
        return d.working.r1_field() | 1;
    case r2:
        return d.working.r2_field();
    case r2_odd:
        return d.working.r2_field() | 1;
    case base:
        return d.working.base_field();
    case gpr1:
        return 1;
    case gpr2:
        return 2;
    case gpr_j:
        return d.working[Datapath::Register::j] & 15;
    default:
        return d.working.r1_field();
    }
}

inline bool is_byte_ready(const Datapath& d) {
    using Register = Datapath::Register;
    return (d.working[Register::lb] | d.working[Register::mb]) < 4 && d.working[Register::g] != 0;
}

inline bool do_lengths_fit(const WorkingRegisters& working) {
    return working.opcode() < find_encoding("MP")->opcode ||
           (working.r2_field() < 8 && working.r2_field() < working.r1_field());
}

[[gnu::always_inline]] inline Word read_place(const Datapath& d, micro::Place place) {
    using enum micro::Place;
    using Register = Datapath::Register;
    if (is_working_register(place)) {
        return d.working[working_register(place)];
    }
    if (is_general_register(place)) {
        const unsigned number = general_register(d, place);
        return number == 0 && (place == base || place == r1_or_zero) ? 0 : d.gpr[number];
    }
    switch (place) {
    case iar:
        return d.psw.address;
    case sar:
        return d.sar;
    case sdr:
        return d.storage.data();
    case subject:
        return d.subject;
    case psw_left:
        return d.psw.left();
    case psw_right:
        return d.psw.right();
    case key:
        return d.storage_keys[d.sar / key_block_bytes];
    case w0:
        return d.work.words[0];
    case w1:
        return d.work.words[1];
    case work_byte:
        return d.work.byte(d.working[Register::j]);
    case sum:
        return d.alu.output;
    case w:
        return d.mover.output;
    case carry:
        return d.alu.carries() ? 1 : 0;
    case overflow:
        return d.alu.overflows() ? 1 : 0;
    case greater:
        return d.alu.order(d.alu.output) / 2;
    case cc_bit:
        return 8U >> d.psw.condition;
    case zone:
        return d.psw.zone() >> 4;
    case sign_code:
        return d.psw.sign(d.working[Register::s0] != 0);
    case fetched:
        return d.is_fetched ? 1 : 0;
    case byte_ready:
        return is_byte_ready(d) ? 1 : 0;
    case in_last_word:
        return d.working[Register::g] + (d.working[Register::mb] & 3) <= 4 ? 1 : 0;
    case lengths_fit:
        return do_lengths_fit(d.working) ? 1 : 0;
    case request_psw:
        return d.request_psw;
    case request_code:
        return d.request_code;
    default:
        return 0;
    }
}

[[gnu::always_inline]] inline void write_place(Datapath& d, micro::Place place, Word value) {
    using enum micro::Place;
    if (place == r) {
        d.mover.source_word = Mover::no_word;
    }
    if (is_working_register(place)) {
        return d.working.write(working_register(place), value);
    }
    if (is_general_register(place)) {
        return d.gpr.write(general_register(d, place), value);
    }
    switch (place) {
    case iar:
        d.psw.address = value & address_mask;
        break;
    case sar:
        d.sar = value & address_mask;
        break;
    case sdr:
        d.outgoing = value;
        break;
    case marks:
        d.mover.marks = value;
        break;
    case refetch:
        d.must_refetch = value != 0;
        break;
    case subject:
        d.subject = value;
        break;
    case psw_left:
        d.psw.set_left(value);
        break;
    case cc:
        d.psw.condition = value & 3;
        break;
    case program_mask:
        d.psw.program_mask = value & 15;
        break;
    case psw_code:
        d.psw.code = static_cast<Half>(value);
        break;
    case key:
        d.storage_keys[d.sar / key_block_bytes] = value & 15;
        break;
    case w0:
        d.work.words[0] = value;
        break;
    case w1:
        d.work.words[1] = value;
        break;
    case work_byte:
        d.work.set_byte(d.working[Datapath::Register::j], value);
        break;
    case work_bit: {
        const Word bit = d.working[Datapath::Register::g1];
        d.work.words[bit / 32] |= value << bit % 32;
        break;
    }
    default:
        break;
    }
}

/// How far from the right of its word the byte or halfword that a counter picks lies.
[[gnu::always_inline]] inline unsigned selected_shift(const Datapath& d, micro::Selector selector) {
    switch (selector) {
    case micro::Selector::byte_at_lb:
        return byte_shift(d.working[Datapath::Register::lb]);
    case micro::Selector::byte_at_mb:
        return byte_shift(d.working[Datapath::Register::mb]);
    case micro::Selector::half_at_mb:
        return byte_shift(d.working[Datapath::Register::mb] | 1);
    default:
        return 0;
    }
}

/// An operand's value, given that of its whole place.
[[gnu::always_inline]] inline Word part_of(const Datapath& d, const micro::Operand& operand,
                                           Word whole) {
    if (operand.place == micro::Place::constant) {
        return operand.constant;
    }
    const unsigned lowest = operand.lowest + selected_shift(d, operand.selector);
    const Word value = whole >> lowest & ~Word{0} >> (32 - operand.width);
    switch (operand.view) {
    case micro::View::marked:
        return value & d.mover.marks;
    case micro::View::sign:
        return 0 - (value >> 31);
    case micro::View::bad_digits:
        return Alu::bad_digits(value);
    case micro::View::minus:
        return is_minus_code(value) ? 1 : 0;
    case micro::View::plus:
        return is_plus_code(value) ? 1 : 0;
    default:
        return value;
    }
}

/// The value of a whole place, once an operand in it has been written.
[[gnu::always_inline]] inline Word with_part(const Datapath& d, const micro::Operand& operand,
                                             Word whole, Word value) {
    const unsigned lowest = operand.lowest + selected_shift(d, operand.selector);
    const Word mask = ~Word{0} >> (32 - operand.width) << lowest;
    return (whole & ~mask) | (value << lowest & mask);
}

/// After a marked operand has been written.
[[gnu::always_inline]] inline void mark(Datapath& d, const micro::Operand& operand) {
    d.mover.marks |= (operand.width == 16 ? 0xFFFFU : 0xFFU) << selected_shift(d, operand.selector);
    if (operand.place == micro::Place::m) {
        d.forward();
    }
}

} // namespace callsim::s360
