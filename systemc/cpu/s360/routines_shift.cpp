// The shifter moves one word by 1 or 4 places in a step, so a pair takes two steps a move.

#include "callsim/cpu/s360/control_store.hpp"

namespace callsim::s360 {
namespace {

struct ShiftKind {
    bool is_left;
    bool is_arithmetic;
    bool is_double;

    explicit ShiftKind(unsigned opcode)
        : is_left{(opcode & 1) != 0}, is_arithmetic{(opcode & 2) != 0}, is_double{(opcode & 4) !=
                                                                                  0} {}
};

/// The operand on its way through the shifter. A single word is in `high`.
struct Shifted {
    Word high;
    Word low;
    Word sign; ///< all ones for a negative arithmetic operand
    bool has_lost_bits = false;
};

/// The caller ends the last step.
void move_places(Datapath& d, const ShiftKind& kind, Shifted& value, unsigned places) {
    if (kind.is_left) {
        value.has_lost_bits |= ((value.high ^ value.sign) << 1) >> (32 - places) != 0;
        value.high = d.alu.shift_left(value.high, value.low, places);
        if (kind.is_double) {
            d.step("shift the high word");
            value.low = d.alu.shift_left(value.low, 0, places);
        }
    } else {
        if (kind.is_double) {
            value.low = d.alu.shift_right(value.high, value.low, places);
            d.step("shift the low word");
        }
        value.high = d.alu.shift_right(value.sign, value.high, places);
    }
}

void shift_places(Datapath& d, const ShiftKind& kind, Shifted& value, unsigned count) {
    const unsigned single_places = count % 4;
    if (single_places == 0) {
        d.step("no shift by 1");
    }
    for (unsigned done = 0; done < single_places; ++done) {
        move_places(d, kind, value, 1);
        d.step("shift by 1");
    }
    for (unsigned done = 0; done < count / 4; ++done) {
        move_places(d, kind, value, 4);
        d.step("shift by 4");
    }
}

void restore_sign(Datapath& d, const ShiftKind& kind, Shifted& value, unsigned count) {
    if (value.sign != 0) {
        d.steps((kind.is_double ? 3 : 0) + (count % 4 != 0 ? 1 : 0),
                "test the bits shifted out for ones");
    }
    d.step("test the bits shifted out");
    value.high = (value.high & 0x7FFF'FFFF) | (value.sign & 0x8000'0000);
    d.step("restore the sign");
}

void shift(Datapath& d) {
    const ShiftKind kind{d.instruction.opcode()};
    const unsigned r1 = kind.is_double ? d.pair() : d.instruction.r1();
    const unsigned count = d.instruction.address & 63;
    d.step("count = the address's low 6 bits");
    Shifted value{d.gpr[r1], kind.is_double ? d.gpr[r1 + 1] : 0,
                  kind.is_arithmetic && is_negative(d.gpr[r1]) ? ~Word{0} : 0};
    d.step("read the operand");
    shift_places(d, kind, value, count);
    if (kind.is_arithmetic && kind.is_left) {
        restore_sign(d, kind, value, count);
    } else if (kind.is_arithmetic && kind.is_double && count < 4) {
        d.step("test the sign");
    }
    d.gpr.write(r1, value.high);
    d.step("R1 = result");
    if (kind.is_double) {
        d.gpr.write(r1 + 1, value.low);
    }
    if (kind.is_arithmetic) {
        d.psw.condition = sign_condition(value.high);
    }
    d.step("end the shift");
    if (kind.is_arithmetic && kind.is_left && value.has_lost_bits) {
        d.overflow(3);
    } else if (kind.is_arithmetic && kind.is_double && value.high == 0) {
        d.psw.condition = value.low != 0 ? 2 : 0;
        d.step("test the low word");
    }
}

} // namespace

void add_shift_routines(ControlStore& store) {
    for (const Encoding& encoding : encodings) {
        if (encoding.format == Format::shift) {
            store.add(encoding.opcode, shift).forms_address = false;
        }
    }
}

} // namespace callsim::s360
