#pragma once

#include "callsim/cpu/x86/decode_stage.hpp"
#include "callsim/cpu/x86/register_file.hpp"
#include "callsim/sim/reset_state.hpp"

#include <bit>

namespace callsim::x86 {

/// The third stage (D2): it forms the operand's address, and holds an instruction back until the
/// execute stage can take it.
class AddressStage : public sc_core::sc_module {
public:
    AddressStage(const sc_core::sc_module_name& name, const RegisterFile& registers)
        : sc_module{name}, registers_{registers} {}

    /// One clock.
    void step(DecodeStage& decoder) {
        if (held_ != nullptr) {
            return;
        }
        if (decoder.is_done()) {
            held_ = decoder.hand_over();
            served_ = 0;
        } else {
            bubble_ = decoder.delay();
        }
    }

    void flush() {
        held_ = nullptr;
        bubble_ = Cause::fetch;
        just_written_ = bytes_just_written_ = 0;
    }

    /// Asked once a clock while the execute stage is idle: why it must stay so, or Cause::execute.
    Cause hold_up() {
        if (held_ == nullptr) {
            just_written_ = bytes_just_written_ = 0;
            return bubble_;
        }
        const Instruction& in = held_->instruction;
        if (((in.address_registers & just_written_) | (in.words_read & bytes_just_written_) |
             held_->penalties) == 0) {
            return Cause::execute;
        }
        const unsigned owed = penalties_of(*held_) & ~served_;
        served_ |= owed & -owed;
        return owed == 0 ? Cause::execute : static_cast<Cause>(std::countr_zero(owed));
    }

    const Decoded& hand_over() {
        just_written_ = held_->instruction.written;
        bytes_just_written_ = held_->instruction.bytes_written;
        return *std::exchange(held_, nullptr);
    }

    [[nodiscard]] Address address_of(const Instruction& in) const {
        return (registers_[in.segment] + registers_[in.base] + registers_[in.index] * in.scale +
                in.displacement) &
               mask_of(in.address_size);
    }

    void show(Cycles now) {
        instruction_probe_.set(now, held_ != nullptr ? held_->text : std::string_view{});
    }

private:
    /// A bit for each cause that costs the instruction a clock.
    [[nodiscard]] unsigned penalties_of(const Decoded& decoded) const {
        const Instruction& in = decoded.instruction;
        return bit_if((in.address_registers & just_written_) != 0, Cause::address_interlock) |
               bit_if((in.words_read & bytes_just_written_) != 0, Cause::partial_register) |
               decoded.penalties;
    }

    const RegisterFile& registers_;
    const Decoded* held_ = nullptr;
    Cause bubble_ = Cause::fetch; ///< why it holds nothing
    unsigned served_ = 0;         ///< the penalties that the held instruction has paid
    RegisterSet just_written_ = 0;
    RegisterSet bytes_just_written_ = 0;
    ResetState state_{held_, bubble_, served_, just_written_, bytes_just_written_};
    Probe instruction_probe_{"instruction", Probe::text, "The instruction in the address stage"};
};

} // namespace callsim::x86
