#pragma once

#include "callsim/cosim/comparison.hpp"
#include "callsim/regstack/read_stage.hpp"
#include "callsim/regstack/register_file.hpp"
#include "callsim/regstack/unit.hpp"

namespace callsim::cosim {

/// Checks a unit whose timing is its own. The unit answers and decides when words move; the model's
/// register file follows it, and must agree on every word read or stored, and on every refusal.
class DataCheck final : public regstack::Unit {
public:
    DataCheck(const sc_core::sc_module_name& name, const regstack::Config& config,
              const regstack::UnitFactory& make_unit);

    [[nodiscard]] regstack::Status status() const override { return unit_->status(); }
    regstack::Answer answer(const regstack::Inputs& inputs, Cycles now) override;
    void clock(const regstack::Inputs& inputs, Cycles now) override;
    void restart() override {
        file_ = regstack::RegisterFile{file_.registers()};
        unit_->restart();
    }

private:
    void follow_move(const Comparison& comparison, const regstack::Status& before,
                     const regstack::Inputs& inputs);

    regstack::RegisterFile file_;
    regstack::ReadStage read_stage_;
    std::unique_ptr<Unit> unit_;
};

} // namespace callsim::cosim
