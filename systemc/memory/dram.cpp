#include "callsim/memory/dram.hpp"

#include "callsim/sim/settings.hpp"

#include <utility>

namespace callsim {

Dram::Dram(const sc_core::sc_module_name& name, Address size, const Timing& timing,
           const Config& config)
    : Memory{name, size, timing}, config_{config} {
    if (config.refresh_interval != 0 && config.refresh_cycles >= config.refresh_interval) {
        throw SettingError{"dram.refresh_cycles must be less than dram.refresh_interval",
                           {"dram.refresh_cycles", "dram.refresh_interval"}};
    }
    for (unsigned bank = 0; bank < config.banks; ++bank) {
        banks_.emplace_back("row" + std::to_string(bank));
    }
}

/// Refresh is worked out when an access meets it, so it costs no events.
Cycles Dram::after_refresh(Cycles start) {
    const Cycles refreshes = config_.refresh_interval == 0 ? 0 : start / config_.refresh_interval;
    if (refreshes == 0) {
        return start;
    }
    if (std::exchange(refreshes_seen_, refreshes) != refreshes) {
        for (Bank& bank : banks_) {
            bank.open_row = no_row;
        }
    }
    const Cycles end = refreshes * config_.refresh_interval + config_.refresh_cycles;
    if (start < end) {
        ++refresh_waits_;
        command_probe_.schedule(start, std::string_view{"refresh"});
    }
    return std::max(start, end);
}

Cycles Dram::waits_for(Address offset, Cycles now) {
    const Address rows_before = offset / config_.row_size;
    const Address row = rows_before / config_.banks;
    Bank& bank = banks_[rows_before % config_.banks];
    bank_probe_.schedule(now, rows_before % config_.banks);

    Cycles time = after_refresh(std::max(now, bank.ready_at));
    const auto issue = [&](std::string_view command, Cycles cycles) {
        command_probe_.schedule(time, command);
        time += cycles;
    };
    ++(bank.open_row == row ? row_hits_ : bank.open_row == no_row ? row_misses_ : row_conflicts_);
    if (bank.open_row != row) {
        if (bank.open_row != no_row) {
            issue("precharge", config_.t_rp);
        }
        bank.row_probe.schedule(time, row);
        issue("activate", config_.t_rcd);
    }
    issue("column", config_.t_cas);
    issue("", 0);

    bank.open_row = config_.keeps_rows_open ? row : no_row;
    bank.ready_at = config_.keeps_rows_open ? time : time + config_.t_rp;
    return time - now + wait_states();
}

} // namespace callsim
