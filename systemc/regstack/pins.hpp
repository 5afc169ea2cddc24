#pragma once

// The unit's ports as SystemC objects, with the names and types that Verilator gives the RTL's.

#include "callsim/regstack/config.hpp"

#include <systemc>

#include <array>

namespace callsim::regstack {

/// Serves as a module's ports, and as the signals that they are bound to.
template <template <typename> class In, template <typename> class Out>
struct Pins {
    using Number = std::uint32_t;

    In<bool> clk_i{"clk_i"}, rst_ni{"rst_ni"};

    In<Number> policy_i{"policy_i"}, block_i{"block_i"}, low_i{"low_i"}, high_i{"high_i"};
    In<bool> skip_i{"skip_i"};
    In<Number> capacity_i{"capacity_i"};

    In<bool> read_a_i{"read_a_i"}, read_b_i{"read_b_i"};
    In<Number> number_a_i{"number_a_i"}, number_b_i{"number_b_i"};
    Out<Word> data_a_o{"data_a_o"}, data_b_o{"data_b_o"};

    In<Number> op_i{"op_i"}, pops_i{"pops_i"}, number_i{"number_i"};
    In<Word> data_i{"data_i"};
    In<Number> live_i{"live_i"}, need_i{"need_i"}, amount_i{"amount_i"};
    Out<bool> ready_o{"ready_o"};
    Out<Number> refusal_o{"refusal_o"};

    In<bool> bus_idle_i{"bus_idle_i"};
    Out<Number> moving_o{"moving_o"};
    Out<bool> mem_valid_o{"mem_valid_o"}, mem_write_o{"mem_write_o"};
    Out<Number> mem_index_o{"mem_index_o"};
    Out<Word> mem_wdata_o{"mem_wdata_o"};
    In<bool> mem_ready_i{"mem_ready_i"};
    In<Word> mem_rdata_i{"mem_rdata_i"};

    Out<Number> live_o{"live_o"}, resident_o{"resident_o"}, stored_o{"stored_o"};
};

/// References to every pin of a shell, a Verilated module or a set of signals, in one order.
template <typename Owner>
auto pins_of(Owner& of) {
    return std::tie(of.clk_i, of.rst_ni, of.policy_i, of.block_i, of.low_i, of.high_i, of.skip_i,
                    of.capacity_i, of.read_a_i, of.read_b_i, of.number_a_i, of.number_b_i,
                    of.data_a_o, of.data_b_o, of.op_i, of.pops_i, of.number_i, of.data_i, of.live_i,
                    of.need_i, of.amount_i, of.ready_o, of.refusal_o, of.bus_idle_i, of.moving_o,
                    of.mem_valid_o, of.mem_write_o, of.mem_index_o, of.mem_wdata_o, of.mem_ready_i,
                    of.mem_rdata_i, of.live_o, of.resident_o, of.stored_o);
}

template <typename Module, typename Signals>
void bind_pins(Module& module, Signals& signals) {
    const auto bind_ports = [&](auto&... port) {
        std::apply([&](auto&... signal) { (port.bind(signal), ...); }, pins_of(signals));
    };
    std::apply(bind_ports, pins_of(module));
}

/// The policies that `policy_i` selects, by code.
inline constexpr std::array<std::string_view, 3> pin_policies = {"lazy", "block", "background"};

} // namespace callsim::regstack
