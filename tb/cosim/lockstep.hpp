#pragma once

#include "callsim/cosim/rtl_unit.hpp"
#include "callsim/regstack/model.hpp"

namespace callsim::cosim {

/// The model and the RTL with the same inputs. The model answers, and every output of the RTL is
/// compared with it in every cycle.
class Lockstep final : public regstack::Unit {
public:
    /// Tests give the RTL another configuration, to see the difference caught.
    Lockstep(const sc_core::sc_module_name& name, const regstack::Config& for_model,
             const regstack::Config& for_rtl, const RtlChoice& choice = {});

    [[nodiscard]] regstack::Status status() const override { return model_.status(); }
    regstack::Answer answer(const regstack::Inputs& inputs, Cycles now) override;
    void clock(const regstack::Inputs& inputs, Cycles now) override;
    void restart() override {
        model_.restart();
        rtl_.restart();
    }

private:
    regstack::Model model_;
    RtlUnit rtl_;
};

} // namespace callsim::cosim
