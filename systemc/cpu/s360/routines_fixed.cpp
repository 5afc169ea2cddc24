// Loads, stores, sums, comparisons and logic on registers and on single bytes.

#include "callsim/cpu/s360/control_store.hpp"

namespace callsim::s360 {

void register_operand(Datapath& d) {
    d.alu.right = d.gpr[d.instruction.r2()];
    d.step("R = R2");
}

void halfword_operand(Datapath& d) {
    const Word address = d.instruction.address;
    Datapath::require_boundary(address, 2);
    d.step("test the boundary");
    d.start_read(address);
    d.step("select the halfword");
    d.alu.right =
        static_cast<Word>(static_cast<std::int16_t>(d.data() >> (16 - 8 * (address & 2))));
    d.step("R = SDR's halfword, with its sign spread");
}

void word_operand(Datapath& d) {
    Datapath::require_boundary(d.instruction.address, 4);
    d.read(d.instruction.address);
}

namespace {

void set_r1(Datapath& d, Word value, const char* what) {
    d.gpr.write(d.instruction.r1(), value);
    d.step(what);
}

void latch_r1(Datapath& d) {
    d.alu.left = d.gpr[d.instruction.r1()];
    d.step("L = R1");
}

// Loads.

void load(Datapath& d) {
    Datapath::require_boundary(d.instruction.address, 4);
    d.start_read(d.instruction.address);
    d.alu.right = d.data();
    set_r1(d, d.alu.pass(), "R1 = SDR");
    d.loaded_register = d.instruction.r1();
}

template <Routine operand>
void load_latch(Datapath& d) {
    operand(d);
    set_r1(d, d.alu.pass(), "R1 = R");
    d.ends_late = true;
}

void load_register(Datapath& d) {
    load_latch<register_operand>(d);
    d.loaded_register = d.instruction.r1();
}

void load_address(Datapath& d) {
    set_r1(d, d.instruction.address, "R1 = address");
    d.ends_late = true;
    d.loaded_register = d.instruction.r1();
}

void load_and_test(Datapath& d) {
    register_operand(d);
    d.psw.condition = sign_condition(d.alu.right);
    set_r1(d, d.alu.pass(), "R1 = R; set CC");
    d.ends_late = true;
}

void set_signed_condition(Datapath& d) {
    d.psw.condition = sign_condition(d.alu.result());
    d.step("set CC");
}

void negate_into_r1(Datapath& d) {
    set_r1(d, d.alu.subtract(0, d.alu.right), "R1 = 0 - R");
    set_signed_condition(d);
    if (d.alu.overflows()) {
        d.overflow(3);
    }
}

void copy_into_r1(Datapath& d) {
    set_r1(d, d.alu.pass(), "R1 = R");
    set_signed_condition(d);
}

void load_complement(Datapath& d) {
    register_operand(d);
    negate_into_r1(d);
}

void load_positive(Datapath& d) {
    register_operand(d);
    if (!is_negative(d.alu.right)) {
        return copy_into_r1(d);
    }
    d.step("branch on the sign");
    negate_into_r1(d);
}

void load_negative(Datapath& d) {
    register_operand(d);
    if (is_negative(d.alu.right)) {
        return copy_into_r1(d);
    }
    negate_into_r1(d);
    d.ends_late = true;
}

// Sums and comparisons.

enum class Sum : std::uint8_t {
    add,
    subtract,
    compare,
    add_logical,
    subtract_logical,
    compare_logical
};

template <Sum sum>
void run_adder(Datapath& d) {
    d.alu.left = d.gpr[d.instruction.r1()];
    const Word result = sum == Sum::add || sum == Sum::add_logical ? d.alu.add() : d.alu.subtract();
    if (sum != Sum::compare && sum != Sum::compare_logical) {
        d.gpr.write(d.instruction.r1(), result);
    }
}

template <Sum sum>
void conclude_sum(Datapath& d) {
    const Alu& alu = d.alu;
    if (sum == Sum::compare) {
        d.psw.condition = order_condition(static_cast<std::int32_t>(alu.left),
                                          static_cast<std::int32_t>(alu.right));
    } else if (sum == Sum::compare_logical) {
        d.psw.condition = order_condition(alu.left, alu.right);
    } else if (sum == Sum::add_logical || sum == Sum::subtract_logical) {
        d.psw.condition = (alu.carries() ? 2 : 0) + (alu.result() != 0 ? 1 : 0);
    } else {
        d.psw.condition = sign_condition(alu.result());
    }
    d.step("set CC");
    if ((sum == Sum::add || sum == Sum::subtract) && alu.overflows()) {
        d.overflow(2);
    }
}

constexpr const char* text_of(Sum sum) {
    return sum == Sum::add || sum == Sum::add_logical             ? "R1 = L + R"
           : sum == Sum::subtract || sum == Sum::subtract_logical ? "R1 = L - R"
                                                                  : "L - R";
}

template <Sum sum, Routine operand>
void sum_latches(Datapath& d) {
    operand(d);
    latch_r1(d);
    run_adder<sum>(d);
    d.step(text_of(sum));
    conclude_sum<sum>(d);
}

/// The word goes from SDR straight into the adder.
template <Sum sum>
void sum_word(Datapath& d) {
    Datapath::require_boundary(d.instruction.address, 4);
    d.alu.left = d.gpr[d.instruction.r1()];
    d.start_read(d.instruction.address, "start a read; L = R1");
    d.alu.right = d.data();
    run_adder<sum>(d);
    d.step(text_of(sum));
    conclude_sum<sum>(d);
}

void compare_logical_registers(Datapath& d) {
    register_operand(d);
    latch_r1(d);
    d.alu.subtract();
    d.psw.condition = order_condition(d.alu.left, d.alu.right);
    d.step("L - R; set CC");
    d.ends_late = true;
}

// Logic, which the mover does a byte at a time.

/// The caller ends the last byte's step.
template <Logic logic>
void combine_latches(Datapath& d) {
    for (Word byte = 0; byte < 4; ++byte) {
        d.mover.result =
            with_byte(d.mover.result, byte,
                      combine(logic, byte_of(d.alu.left, byte), byte_of(d.alu.right, byte)));
        if (byte < 3) {
            d.step("combine a byte of L and R");
        }
    }
}

void take_logic_result(Datapath& d, const char* what) {
    d.psw.condition = d.mover.result != 0 ? 1 : 0;
    set_r1(d, d.mover.result, what);
    d.ends_late = true;
}

template <Logic logic>
void combine_registers(Datapath& d) {
    register_operand(d);
    latch_r1(d);
    combine_latches<logic>(d);
    d.step("combine a byte of L and R");
    take_logic_result(d, "R1 = result; set CC");
}

template <Logic logic>
void combine_word(Datapath& d) {
    d.alu.left = d.gpr[d.instruction.r1()];
    word_operand(d);
    combine_latches<logic>(d);
    take_logic_result(d, "combine the last byte; R1 = result; set CC");
}

// Stores.

void store_word(Datapath& d) {
    Datapath::require_boundary(d.instruction.address, 4);
    if (d.gpr.origins[d.instruction.r1()].is_link) {
        d.recharge(Cause::save);
    }
    d.write({d.instruction.address, 4, d.gpr[d.instruction.r1()]});
}

void store_halfword(Datapath& d) {
    const Word address = d.instruction.address;
    Datapath::require_boundary(address, 2);
    d.step("test the boundary");
    latch_r1(d);
    const bool is_right_half = (address & 2) != 0;
    d.write({address, 2, is_right_half ? d.alu.left : d.alu.left << 16},
            is_right_half ? "select the right half" : nullptr);
}

void store_byte(Datapath& d, unsigned byte) {
    d.mover.result = with_byte(0, d.instruction.address, byte);
    d.step("place the byte");
    d.write({d.instruction.address, 1, d.mover.result}, "select the byte");
}

template <bool loads>
void transfer_multiple(Datapath& d) {
    Word address = d.instruction.address;
    Datapath::require_boundary(address, 4);
    d.step("test the boundary");
    const unsigned count = ((d.instruction.r2() - d.instruction.r1()) & 15) + 1;
    d.step("count the registers");
    for (unsigned done = 0; done < count; ++done, address += 4) {
        const unsigned number = (d.instruction.r1() + done) & 15;
        if (loads) {
            d.start_read(address);
            d.step("advance the address");
            d.gpr.write(number, d.data());
            d.step("next register = SDR");
        } else {
            d.write({address, 4, d.gpr[number]}, "advance the address");
        }
    }
    d.step("end the loop");
}

// Single bytes.

Byte byte_operand(Datapath& d, const char* meanwhile) {
    d.step("select the byte");
    return byte_of(d.read(d.instruction.address, meanwhile), d.instruction.address);
}

void insert_character(Datapath& d) {
    const Byte byte = byte_operand(d, "keep R1's upper bytes");
    set_r1(d, with_byte(d.gpr[d.instruction.r1()], 3, byte), "R1's low byte = R's byte");
}

void compare_immediate(Datapath& d) {
    const Byte byte = byte_operand(d, "take the immediate byte");
    d.alu.subtract(byte, d.instruction.byte());
    d.psw.condition = order_condition(d.alu.left, d.alu.right);
    d.step("byte - I2; set CC");
}

template <Logic logic>
void combine_immediate(Datapath& d) {
    const Byte byte = combine(logic, byte_operand(d, nullptr), d.instruction.byte());
    d.mover.result = with_byte(0, d.instruction.address, byte);
    d.write({d.instruction.address, 1, d.mover.result});
    d.psw.condition = byte != 0 ? 1 : 0;
    d.step("set CC");
}

void test_under_mask(Datapath& d) {
    const unsigned mask = d.instruction.byte();
    d.mover.result = byte_operand(d, nullptr) & mask;
    d.step("byte and I2");
    d.psw.condition = d.mover.result == 0 ? 0 : 1;
    d.step("test for zeros");
    if (d.mover.result != 0) {
        d.psw.condition = d.mover.result == mask ? 3 : 1;
        d.step("test for ones");
    }
}

void test_and_set(Datapath& d) {
    d.step("select the byte");
    d.psw.condition = d.test_and_set(d.instruction.address) >> 7;
    d.step("set CC");
}

} // namespace

void add_fixed_point_routines(ControlStore& store) {
    store.add("L", load);
    store.add("LR", load_register);
    store.add("LH", load_latch<halfword_operand>);
    store.add("LA", load_address).forms_address = false;
    store.add("LTR", load_and_test);
    store.add("LCR", load_complement);
    store.add("LPR", load_positive);
    store.add("LNR", load_negative);
    store.add("AR", sum_latches<Sum::add, register_operand>);
    store.add("SR", sum_latches<Sum::subtract, register_operand>);
    store.add("CR", sum_latches<Sum::compare, register_operand>);
    store.add("ALR", sum_latches<Sum::add_logical, register_operand>);
    store.add("SLR", sum_latches<Sum::subtract_logical, register_operand>);
    store.add("CLR", compare_logical_registers);
    store.add("AH", sum_latches<Sum::add, halfword_operand>);
    store.add("SH", sum_latches<Sum::subtract, halfword_operand>);
    store.add("CH", sum_latches<Sum::compare, halfword_operand>);
    store.add("A", sum_word<Sum::add>);
    store.add("S", sum_word<Sum::subtract>);
    store.add("C", sum_word<Sum::compare>);
    store.add("AL", sum_word<Sum::add_logical>);
    store.add("SL", sum_word<Sum::subtract_logical>);
    store.add("CL", sum_word<Sum::compare_logical>);
    store.add("NR", combine_registers<Logic::bit_and>);
    store.add("OR", combine_registers<Logic::bit_or>);
    store.add("XR", combine_registers<Logic::bit_xor>);
    store.add("N", combine_word<Logic::bit_and>);
    store.add("O", combine_word<Logic::bit_or>);
    store.add("X", combine_word<Logic::bit_xor>);
    store.add("ST", store_word);
    store.add("STH", store_halfword);
    store.add("STC", [](Datapath& d) { store_byte(d, d.gpr[d.instruction.r1()]); });
    store.add("MVI", [](Datapath& d) { store_byte(d, d.instruction.byte()); });
    store.add("STM", transfer_multiple<false>, Cause::save);
    store.add("LM", transfer_multiple<true>, Cause::restore);
    store.add("IC", insert_character);
    store.add("CLI", compare_immediate);
    store.add("NI", combine_immediate<Logic::bit_and>);
    store.add("OI", combine_immediate<Logic::bit_or>);
    store.add("XI", combine_immediate<Logic::bit_xor>);
    store.add("TM", test_under_mask);
    store.add("TS", test_and_set);
}

} // namespace callsim::s360
