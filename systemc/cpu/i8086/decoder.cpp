#include "callsim/cpu/i8086/decoder.hpp"

#include "callsim/cpu/i8086/planner.hpp"

namespace callsim::i8086 {
namespace micro {

void Planner::address() {
    if (!modrm_.is_memory()) {
        return;
    }
    constexpr std::array bases = {bx, bx, bp, bp, si, di, bp, bx};
    constexpr std::array pairs = {&near_pair, &far_pair, &far_pair, &near_pair};
    if (modrm_.is_direct()) {
        run(direct);
    } else {
        plan_.slots[base] = {bases[modrm_.rm]};
        plan_.slots[index] = {modrm_.rm % 2 == 0 ? si : di};
        plan_.slots[segment] = {bases[modrm_.rm] == bp ? ss : ds};
        run(modrm_.rm < 4 ? *pairs[modrm_.rm] : one_register);
    }
    if (modrm_.mode != 0) {
        run(modrm_.mode == 1 ? displace_byte : displace_word);
    }
    constexpr std::array<Byte, 7> not_reading = {0x88, 0x89, 0x8C, 0x8D, 0x8F, 0xC6, 0xC7};
    run(std::ranges::count(not_reading, opcode_) == 0 ? load : no_load);
}

void Planner::with_modrm() {
    if ((opcode_ & 0xFC) == 0x8C || opcode_ == 0xC4 || (opcode_ & 0xF8) == 0xD8) {
        set_width(true);
    }
    switch (opcode_) {
    case 0x84:
    case 0x85:
        examine(bit_and, rm(), reg());
        return run(alu);
    case 0x86:
    case 0x87:
        select(second, rm(), reg());
        run(exchange, pause);
        return if_memory(store_2);
    case 0x88:
    case 0x89:
    case 0x8C:
        select(second, rm(), opcode_ == 0x8C ? segment_register(modrm_.reg) : reg());
        run(alu_at_once);
        return if_memory(opcode_ == 0x8C ? store_1 : store_2);
    case 0x8A:
    case 0x8B:
    case 0x8E:
        select(second, opcode_ == 0x8E ? segment_register(modrm_.reg) : reg(), rm());
        return run(alu_at_once);
    case 0x8D:
        select(second, reg(), {ind});
        run(alu_at_once);
        return require_memory();
    case 0x8F:
        select(second, rm());
        return run(pause, pull, modrm_.is_memory() ? store_3 : pause);
    case 0xC4:
    case 0xC5:
        select(second, reg());
        plan_.slots[result] = {opcode_ == 0xC4 ? es : ds};
        run(load_pointer);
        return require_memory();
    case 0xC6:
    case 0xC7:
        select(second, rm(), {tmpa});
        run(alu_immediate);
        return if_memory(store_1);
    default:
        return group();
    }
}

void Planner::group() {
    if (opcode_ < 0x40) {
        two_operands(nth(add, opcode_ >> 3));
    } else if (opcode_ < 0x84) {
        select(nth(add, modrm_.reg), rm(), {tmpa});
        plan_.has_word_immediate = opcode_ == 0x81;
        run(alu_immediate);
        if_memory(plan_.function == cmp ? pause : store_2);
    } else if (opcode_ < 0xD4) {
        select(nth(rol, modrm_.reg), rm());
        opcode_ < 0xD2 ? run(alu_at_once) : run(shift_count, shift_loop);
        if_memory(opcode_ < 0xD2 ? store_2 : store_1);
    } else if (opcode_ >= 0xF6) { // ESC only reads its operand, for a coprocessor.
        opcode_ < 0xF8 ? arithmetic_group() : stepping_group();
    }
}

void Planner::two_operands(Function function) {
    const bool into_register = (opcode_ & 2) != 0;
    select(function, into_register ? reg() : rm(), into_register ? rm() : reg());
    run(alu);
    if (!into_register && function != cmp) {
        if_memory(store_2);
    }
}

void Planner::arithmetic_group() {
    if (modrm_.reg < 2) {
        examine(bit_and, rm(), {tmpa});
        return modrm_.is_memory() ? run(alu_immediate, pause) : run(pause, alu_immediate);
    }
    if (modrm_.reg < 4) {
        select(modrm_.reg == 2 ? complement : neg, rm());
        run(alu);
        return if_memory(store_1);
    }
    select(modrm_.reg == 5 ? signed_product_flags : product_flags, {}, rm());
    if_register(pause);
    switch (modrm_.reg) {
    case 4:
        return run(factors, multiply_start, multiply_loop, product);
    case 5:
        return run(factors, factor_magnitude, multiply_start, multiply_loop, product_sign, product);
    case 6:
        return run(dividend, divide_start, divide_loop, quotient);
    default:
        return run(dividend, dividend_magnitude, divide_start, divide_loop, signed_quotient);
    }
}

void Planner::stepping_group() {
    select(modrm_.reg == 0 ? inc : dec, rm(), rm());
    if (modrm_.reg < 2) {
        run(alu);
        return if_memory(store_1);
    }
    plan_.flow = modrm_.reg < 4 ? Plan::Flow::call : Plan::Flow::plain;
    if_register(modrm_.reg == 2 ? call_register : pause);
    if (modrm_.reg == 3 || modrm_.reg == 5) {
        modrm_.reg == 3 ? run(far_indirect, call_far) : run(jump_far_indirect);
        require_memory();
    } else {
        run(modrm_.reg == 2 ? call_near : modrm_.reg == 4 ? jump_indirect : push);
    }
    plan_.flow = plan_.is_word ? plan_.flow : Plan::Flow::undefined;
}

void Planner::lower_half() {
    const unsigned row = opcode_ >> 3;
    if (opcode_ >= 0x70) {
        run(branch);
    } else if (opcode_ >= 0x40) {
        set_width(true);
        select(std::array{inc, dec, pass, second}[row - 8], general(opcode_ & 7),
               general(opcode_ & 7));
        run(row < 10 ? alu_at_once : row == 10 ? push : pull);
    } else if ((opcode_ & 7) < 6) {
        select(nth(add, row), general(0), {tmpa});
        run(alu_immediate);
    } else if (opcode_ < 0x20) {
        const bool pops = opcode_ % 2 != 0;
        select(second, pops ? segment_register(row) : Slot{}, segment_register(row));
        run(pops ? pull : push);
    } else {
        set_width(false);
        select(nth(daa, row % 4), opcode_ < 0x30 ? low_half(ax) : Slot{ax});
        opcode_ < 0x30 ? run(alu, pause) : run(ascii_adjust);
    }
}

void Planner::accumulator_row() {
    set_width(opcode_ < 0x9E);
    switch (opcode_) {
    case 0x98:
        select(extend, {ax});
        return run(alu_at_once);
    case 0x99:
        return run(widen);
    case 0x9A:
        transfer(Plan::Flow::call);
        return run(far_immediate, call_far);
    case 0x9B: // With no coprocessor, WAIT finds TEST low at once.
        return run(pause);
    case 0x9C:
        select(second, {}, {flags});
        return run(push);
    case 0x9D:
        return run(pop_flags);
    case 0x9E:
        examine(load_low_flags, high_half(ax));
        return run(alu, pause);
    case 0x9F:
        select(second, high_half(ax), low_half(flags));
        return run(alu_at_once);
    default:
        select(second, {ax}, general(opcode_ & 7));
        return run(exchange);
    }
}

void Planner::moves_and_strings() {
    switch (opcode_ & 0xFE) {
    case 0xA0:
        return run(load_direct);
    case 0xA2:
        return run(store_direct);
    case 0xA4:
        return string(move_string, repeat_store);
    case 0xA6:
        select(cmp, {}, plan_.slots[opr]);
        return string(compare_string, repeat_compare);
    case 0xA8:
        examine(bit_and, general(0), {tmpa});
        return run(alu_immediate);
    case 0xAA:
        return string(store_string, repeat_store);
    case 0xAC:
        return string(load_string, repeat_load);
    case 0xAE:
        select(cmp, {}, general(0));
        return string(scan_string, repeat_compare);
    default:
        set_width(opcode_ >= 0xB8);
        select(second, general(opcode_ & 7), {tmpa});
        return run(alu_immediate);
    }
}

void Planner::string(const Routine& body, const Routine& tail) {
    is_repeated_ ? run(repeat_start, body, tail) : run(pause, body);
}

void Planner::returns_and_adjustments() {
    set_width(opcode_ < 0xD0);
    plan_.flow = opcode_ < 0xCC || opcode_ == 0xCF ? Plan::Flow::ret : Plan::Flow::plain;
    switch (opcode_) {
    case 0xC2:
        return run(argument_size, return_near_n);
    case 0xC3:
        return run(return_near);
    case 0xCA:
    case 0xCB:
        return run(opcode_ == 0xCA ? argument_size : no_arguments, return_far);
    case 0xCC:
        plan_.slots[src] = {three};
        return run(interrupt_fixed);
    case 0xCD:
        return run(interrupt_n);
    case 0xCE:
        return run(interrupt_on_overflow);
    case 0xCF:
        return run(return_from_interrupt);
    case 0xD4:
        return run(digits_out, divide_start, divide_loop, digits_split);
    case 0xD5:
        return run(digits_in, multiply_start, multiply_loop, digits_joined);
    default:
        return run(opcode_ == 0xD6 ? set_al : translate);
    }
}

void Planner::jumps_and_flags() {
    if (opcode_ < 0xE4) {
        return opcode_ == 0xE3 ? run(pause, pause, branch)
                               : run(count_down, opcode_ == 0xE2 ? loop : branch);
    }
    if ((opcode_ & 0xF4) == 0xE4) {
        plan_.slots[src] = {opcode_ < 0xE8 ? ind : dx};
        const Routine& movement = (opcode_ & 2) == 0 ? input : output;
        return opcode_ < 0xE8 ? run(port_number, movement) : run(movement);
    }
    switch (opcode_) {
    case 0xE8:
        transfer(Plan::Flow::call);
        return run(call_relative, call_near);
    case 0xE9:
    case 0xEB:
        plan_.has_word_immediate = opcode_ == 0xE9;
        return run(jump_relative);
    case 0xEA:
        return run(jump_far);
    case 0xF4:
        return run(halt);
    default:
        select(opcode_ == 0xF5 ? cmc : nth(clc, opcode_ & 7), {});
        return run(alu_at_once);
    }
}

} // namespace micro

Plan decode(Byte opcode, Byte variant) {
    return micro::Planner{opcode, variant}.instruction();
}

const EventPlans& event_plans() {
    static const EventPlans plans = {
        micro::Planner{0xCD, 0}.event(micro::interrupt_fixed, micro::one),
        micro::Planner{0xCD, 0}.event(micro::interrupt_fixed, micro::two),
        micro::Planner{0xCD, 0}.event(micro::acknowledge, micro::zero)};
    return plans;
}

} // namespace callsim::i8086
