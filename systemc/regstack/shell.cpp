#include "callsim/regstack/shell.hpp"

namespace callsim::regstack {

Shell::Shell(const sc_core::sc_module_name& name, unsigned registers, unsigned width,
             const Timebase& timebase, Design design)
    : sc_module{name}, config_{.name = basename(),
                               .registers = registers,
                               .width = width,
                               .design = design},
      timebase_{timebase}, model_{"model", config_} {
    SC_METHOD(on_edge);
    sensitive << clk_i.pos();
    dont_initialize();

    SC_METHOD(drive_status);
    sensitive << clocked_;

    SC_METHOD(drive_answer);
    sensitive << clocked_ << read_a_i << number_a_i << read_b_i << number_b_i << op_i << pops_i
              << number_i << live_i << need_i << amount_i << capacity_i;
}

Inputs Shell::inputs() const {
    return {
        .command =
            {static_cast<Op>(op_i.read()), pops_i, number_i, data_i, {live_i, need_i}, amount_i},
        .a = {read_a_i, number_a_i},
        .b = {read_b_i, number_b_i},
        .capacity = capacity_i,
        .bus_idle = bus_idle_i,
        .mem_ready = mem_ready_i,
        .mem_rdata = mem_rdata_i};
}

void Shell::on_edge() {
    if (rst_ni) {
        model_.clock(inputs(), timebase_.now());
    } else {
        config_.policy = pin_policies[policy_i < pin_policies.size() ? policy_i.read() : 0U];
        config_.tuning = {block_i, low_i, high_i};
        config_.skip_unchanged = skip_i;
        model_.reset(config_);
    }
    clocked_.notify();
}

void Shell::drive_answer() {
    const Answer answer = model_.answer(inputs(), timebase_.now());
    refusal_o = static_cast<Number>(answer.refusal);
    data_a_o = answer.a;
    data_b_o = answer.b;
}

void Shell::drive_status() {
    const Status status = model_.status();
    ready_o = status.ready;
    moving_o = static_cast<Number>(status.moving);
    mem_valid_o = status.mem_valid;
    mem_write_o = status.mem_write;
    mem_index_o = status.mem_index;
    mem_wdata_o = status.mem_wdata;
    live_o = status.live;
    resident_o = status.resident;
    stored_o = status.stored;
}

} // namespace callsim::regstack
