#pragma once

#include "callsim/memory/memory.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/probe.hpp"

#include <deque>

namespace callsim {

/// RAM whose waits depend on the state of its banks. Consecutive rows lie in consecutive banks.
/// All times are in processor cycles, and come on top of the fixed wait states.
class Dram : public Memory {
public:
    struct Config {
        unsigned banks = 4;
        Address row_size = 1024;
        bool keeps_rows_open = true;
        Cycles t_rcd = 3; ///< opening a row
        Cycles t_cas = 3; ///< reaching a column of the open row
        Cycles t_rp = 3;  ///< closing a row
        /// A refresh starts at each multiple of this, closes every row and blocks every bank. 0 is
        /// none.
        Cycles refresh_interval = 0;
        Cycles refresh_cycles = 0;
    };

    Dram(const sc_core::sc_module_name& name, Address size, const Timing& timing,
         const Config& config);

private:
    static constexpr Address no_row = never;

    struct Bank {
        explicit Bank(const std::string& name)
            : row_probe{name.c_str(), 32, "The row that this bank opened last"} {}

        Address open_row = no_row;
        Cycles ready_at = 0;
        Probe row_probe;
    };

    Cycles waits_for(Address offset, Cycles now) override;
    [[nodiscard]] bool has_fixed_waits() const override { return false; }
    Cycles after_refresh(Cycles start);

    Config config_;
    std::deque<Bank> banks_;
    Cycles refreshes_seen_ = 0;

    Counter row_hits_{"row_hits"};
    Counter row_misses_{"row_misses"};
    Counter row_conflicts_{"row_conflicts"};
    Counter refresh_waits_{"refresh_waits"};
    Probe command_probe_{"command", Probe::text, "The DRAM's command, or its refresh"};
    Probe bank_probe_{"bank", 8, "The bank of the latest access"};
};

} // namespace callsim
