#pragma once

#include "callsim/cpu/x86/decode_stage.hpp"
#include "callsim/cpu/x86/register_file.hpp"
#include "callsim/sim/reset_state.hpp"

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
        } else {
            bubble_ = decoder.delay();
        }
    }

    void flush() {
        held_ = nullptr;
        bubble_ = Cause::fetch;
        hazards_ = Hazards::own;
    }

    /// Asked once a clock while the execute stage is idle: why it must stay so, or Cause::execute.
    Cause hold_up() {
        if (held_ == nullptr) {
            hazards_ = Hazards::own;
            return bubble_;
        }
        const Hazards::Set met = held_->fears & hazards_;
        return met == 0 ? Cause::execute : pay_for_first(met);
    }

    const Decoded& hand_over() {
        hazards_ = held_->leaves;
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
    /// Each kind of hazard costs one clock.
    Cause pay_for_first(Hazards::Set met) {
        const auto pay = [this](Hazards::Set kind, Cause cause) {
            hazards_ &= ~kind;
            return cause;
        };
        if ((met & Hazards::address_registers) != 0) {
            return pay(Hazards::address_registers, Cause::address_interlock);
        }
        if ((met & Hazards::index) != 0) {
            return pay(Hazards::index, Cause::index);
        }
        if ((met & Hazards::displacement_immediate) != 0) {
            return pay(Hazards::displacement_immediate, Cause::displacement_immediate);
        }
        return pay(Hazards::partial_registers, Cause::partial_register);
    }

    const RegisterFile& registers_;
    const Decoded* held_ = nullptr;
    Cause bubble_ = Cause::fetch;         ///< why it holds nothing
    Hazards::Set hazards_ = Hazards::own; ///< those that the next instruction has yet to pay for
    ResetState state_{held_, bubble_, hazards_};
    Probe instruction_probe_{"instruction", Probe::text, "The instruction in the address stage"};
};

} // namespace callsim::x86
