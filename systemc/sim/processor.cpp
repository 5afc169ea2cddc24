#include "callsim/sim/processor.hpp"

namespace callsim {

Processor::Processor(const sc_core::sc_module_name& name, const RunAhead::Config& clock)
    : sc_module{name}, timeline_{clock} {}

Timeline::Account Processor::account() const {
    return stop_ ? final_account_ : timeline_.account_at(timebase().now());
}

void Processor::end_run(Stop stop, const Timeline::Account& account) {
    stop_ = std::move(stop);
    final_account_ = account;
    sc_core::sc_pause();
}

} // namespace callsim
