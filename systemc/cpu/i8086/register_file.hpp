#pragma once

#include "callsim/cpu/i8086/isa/architecture.hpp"
#include "callsim/cpu/i8086/micro_step.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/reset_state.hpp"

#include <deque>

namespace callsim::i8086 {

/// A register, or one of its halves.
struct Slot {
    micro::Operand whole = micro::none;
    std::uint8_t shift = 0;
    Word mask = 0xFFFF;

    [[nodiscard]] constexpr bool is_word() const { return mask == 0xFFFF; }
};

/// The programmer's registers, the latches and the constants.
class RegisterFile : public sc_core::sc_module {
public:
    static constexpr std::array<std::string_view, micro::all_operands> names = {
        "ax",   "cx",    "dx",      "bx",  "sp",    "bp",       "si",   "di",   "es",
        "cs",   "ss",    "ds",      "ip",  "flags", "tmpa",     "tmpb", "tmpc", "ind",
        "opr",  "count", "f1",      "0",   "1",     "2",        "3",    "4",    "8",
        "16",   "none",  "al",      "ah",  "cl",    "tmpc.low", "dst",  "src",  "result",
        "base", "index", "segment", "acc", "high",  "bits"};

    explicit RegisterFile(const sc_core::sc_module_name& name);

    Word& operator[](micro::Operand whole) { return words_[whole]; }
    Word operator[](micro::Operand whole) const { return words_[whole]; }

    [[nodiscard]] Word read(Slot slot) const {
        return words_[slot.whole] >> slot.shift & slot.mask;
    }
    void write(Slot slot, Word value) {
        Word& word = words_[slot.whole];
        word = static_cast<Word>((word & ~(slot.mask << slot.shift)) | (value & slot.mask)
                                                                           << slot.shift);
    }

    void show(Cycles now);

private:
    std::array<Word, micro::stored_operands> words_{};
    ResetState state_{words_};
    std::deque<Probe> probes_;
    Probe stack_top_probe_{"ss_sp", 20, "The top of the stack as an address: 16 times SS, plus SP"};
};

} // namespace callsim::i8086
