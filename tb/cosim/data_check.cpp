#include "callsim/cosim/data_check.hpp"

namespace callsim::cosim {

DataCheck::DataCheck(const sc_core::sc_module_name& name, const regstack::Config& config,
                     const regstack::UnitFactory& make_unit)
    : Unit{name}, file_{config.registers}, read_stage_{config.design}, unit_{make_unit(config)} {}

regstack::Answer DataCheck::answer(const regstack::Inputs& inputs, Cycles now) {
    const regstack::Answer given = unit_->answer(inputs, now);
    if (const regstack::Status shown = status(); shown.ready) {
        const Comparison comparison{*get_parent_object(), now};
        comparison.check("ready_o", file_.holds_window(), true);
        comparison.check(
            inputs,
            file_.answer(read_stage_.as_read(inputs), shown.moving != regstack::Direction::none),
            given);
    }
    return given;
}

void DataCheck::clock(const regstack::Inputs& inputs, Cycles now) {
    const regstack::Status before = status();
    const bool is_taken = before.ready && answer(inputs, now).refusal == regstack::Refusal::none;
    unit_->clock(inputs, now);
    read_stage_.clock(inputs);
    if (is_taken) {
        file_.carry_out(inputs.command);
    }

    const Comparison comparison{*get_parent_object(), now};
    follow_move(comparison, before, inputs);
    comparison.check("stored_o", file_.stored(), status().stored);
}

void DataCheck::follow_move(const Comparison& comparison, const regstack::Status& before,
                            const regstack::Inputs& inputs) {
    if (!before.mem_valid) {
        // Only the store of an unchanged word may be skipped.
        if (status().stored == file_.stored() + 1 && file_.resident() > 0 &&
            file_.is_oldest_unchanged()) {
            file_.spill();
        }
    } else if (inputs.mem_ready && before.mem_write) {
        comparison.check("mem_valid_o", file_.resident() > 0, true);
        comparison.check("mem_index_o", file_.stored(), before.mem_index);
        comparison.check("mem_wdata_o", file_.oldest(), before.mem_wdata);
        file_.spill();
    } else if (inputs.mem_ready) {
        comparison.check("mem_valid_o", file_.resident() < file_.registers() && file_.stored() > 0,
                         true);
        comparison.check("mem_index_o", file_.stored() - 1, before.mem_index);
        file_.fill(inputs.mem_rdata);
    }
}

} // namespace callsim::cosim
