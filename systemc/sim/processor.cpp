#include "callsim/sim/processor.hpp"

namespace callsim {

Processor::Processor(const sc_core::sc_module_name& name, const RunAhead::Config& clock)
    : sc_module{name}, timeline_{clock} {}

Timeline::Account Processor::account() const {
    // A listener asks from the processor's own thread, which may be ahead of the kernel.
    return stop_ ? final_account_
                 : timeline_.account_at(std::max(timebase().now(), timeline_.now()));
}

void Processor::end_run(Stop stop, const Timeline::Account& account) {
    stop_ = std::move(stop);
    final_account_ = account;
    stopped_.notify(timeline_.clock().offset());
    if (pauses_kernel_) {
        sc_core::sc_pause();
    }
}

} // namespace callsim
