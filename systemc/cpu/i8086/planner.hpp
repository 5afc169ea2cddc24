#pragma once

#include "callsim/cpu/i8086/arithmetic_microcode.hpp"
#include "callsim/cpu/i8086/decoder.hpp"

namespace callsim::i8086::micro {

constexpr Slot low_half(Operand whole) {
    return {whole, 0, 0xFF};
}
constexpr Slot high_half(Operand whole) {
    return {whole, 8, 0xFF};
}
constexpr Slot segment_register(unsigned number) {
    return {static_cast<Operand>(es + number % 4)};
}
constexpr Function nth(Function first, unsigned number) {
    return static_cast<Function>(static_cast<unsigned>(first) + number);
}

/// Builds one plan. decoder.cpp has its knowledge of the opcodes.
class Planner {
public:
    Planner(Byte opcode, Byte variant)
        : opcode_{without_alias(opcode)}, modrm_{has_modrm(opcode) ? variant : 0xC0U},
          is_repeated_{!has_modrm(opcode) && variant != 0} {
        for (unsigned i = 0; i < stored_operands; ++i) {
            plan_.slots[i] = {static_cast<Operand>(i)};
        }
        plan_.slots[al] = low_half(ax);
        plan_.slots[ah] = high_half(ax);
        plan_.slots[cl] = low_half(cx);
        plan_.slots[tmpc_low] = low_half(tmpc);
        plan_.slots[segment] = {ds};
        set_width(opcode_ % 2 != 0);
    }

    Plan instruction() {
        if (has_modrm(opcode_)) {
            address();
            with_modrm();
        } else if (opcode_ < 0x80) {
            lower_half();
        } else if (opcode_ < 0xC0) {
            opcode_ < 0xA0 ? accumulator_row() : moves_and_strings();
        } else {
            opcode_ < 0xE0 ? returns_and_adjustments() : jumps_and_flags();
        }
        return plan_;
    }

    Plan event(const Routine& routine, Operand vector) {
        plan_.slots[src] = {vector};
        run(routine);
        return plan_;
    }

private:
    template <typename... Routines>
    void run(const Routines&... routines) {
        ((plan_.routines.at(size_++) = &routines), ...);
    }
    void if_memory(const Routine& routine) {
        if (modrm_.is_memory()) {
            run(routine);
        }
    }
    void if_register(const Routine& routine) {
        if (!modrm_.is_memory()) {
            run(routine);
        }
    }

    void set_width(bool is_word) {
        plan_.is_word = plan_.has_word_immediate = is_word;
        plan_.slots[opr] = is_word ? Slot{opr} : low_half(opr);
        plan_.slots[acc] = general(0);
        plan_.slots[high] = is_word ? Slot{dx} : high_half(ax);
        plan_.slots[bits] = {is_word ? sixteen : eight};
    }

    [[nodiscard]] Slot general(unsigned number) const {
        const auto pair = static_cast<Operand>(number % 4);
        return plan_.is_word ? Slot{static_cast<Operand>(number)}
               : number < 4  ? low_half(pair)
                             : high_half(pair);
    }
    [[nodiscard]] Slot reg() const { return general(modrm_.reg); }
    [[nodiscard]] Slot rm() const {
        return modrm_.is_memory() ? plan_.slots[opr] : general(modrm_.rm);
    }

    void select(Function function, Slot destination, Slot source = {zero}) {
        plan_.function = function;
        plan_.slots[dst] = destination;
        plan_.slots[src] = source;
        plan_.slots[result] = function == cmp ? Slot{} : destination;
        plan_.holds_off_interrupts =
            function == sti || (destination.whole >= es && destination.whole <= ds);
    }
    /// An operation that only changes flags.
    void examine(Function function, Slot first, Slot source = {zero}) {
        select(function, first, source);
        plan_.slots[result] = {};
    }
    void transfer(Plan::Flow flow, Slot target = {tmpa}) {
        plan_.flow = flow;
        plan_.slots[src] = target;
    }
    void require_memory() { plan_.flow = modrm_.is_memory() ? plan_.flow : Plan::Flow::undefined; }

    void address();
    void with_modrm();
    void group();
    void two_operands(Function function);
    void arithmetic_group();
    void stepping_group();
    void lower_half();
    void accumulator_row();
    void moves_and_strings();
    void string(const Routine& body, const Routine& tail);
    void returns_and_adjustments();
    void jumps_and_flags();

    Byte opcode_;
    ModRm modrm_;
    bool is_repeated_;
    Plan plan_;
    std::size_t size_ = 0;
};

} // namespace callsim::i8086::micro
