#include "callsim/sim/kernel.hpp"

#include "callsim/sim/address_sanitizer.hpp"
#include "callsim/sim/hierarchy.hpp"

namespace callsim {

Kernel::Kernel() : outer_{sc_core::sc_curr_simcontext} {
    // With no current context, SystemC makes one and does all that belongs to it.
    sc_core::sc_curr_simcontext = nullptr;
    context_.reset(sc_core::sc_get_curr_simcontext());
}

Kernel::~Kernel() {
    context_.reset();
    restore_sanitizer_stack();
    sc_core::sc_curr_simcontext = outer_;
    sc_core::sc_default_global_context = outer_;
}

void run_kernel_until(const sc_core::sc_time& end) {
    const sc_core::sc_time duration = end - sc_core::sc_time_stamp();
    sc_core::sc_event pause{"pause"};
    pause.notify(duration);
    sc_core::sc_start(duration);
    restore_sanitizer_stack();
}

void run_kernel() {
    sc_core::sc_start();
    restore_sanitizer_stack();
}

// IEEE 1666-2011 has no way to add a child to a module that is built, and Scope is released. So on
// SystemC 2.3 it calls the reference kernel.
#if IEEE_1666_SYSTEMC < 202301L
Scope::Scope(sc_core::sc_module& module) {
    sc_core::sc_get_curr_simcontext()->hierarchy_push(&module);
}

Scope::~Scope() {
    sc_core::sc_get_curr_simcontext()->hierarchy_pop();
}
#endif

} // namespace callsim
