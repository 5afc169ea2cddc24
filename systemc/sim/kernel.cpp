// The one file that goes beyond IEEE 1666. The standard lets a process elaborate once, but release
// 0.1 promised the class Kernel, any number of Simulations in turn, and a bench after one. For
// those, this swaps the global pointers of Accellera's kernel. The callsim command forks instead,
// and never gets here.

#include "callsim/sim/kernel.hpp"

#include "callsim/sim/address_sanitizer.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/sim/processor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>
#include <vector>

namespace callsim {
namespace {

struct KernelUse {
    bool was_claimed = false;
    std::set<std::string> members; ///< the top-level objects of the simulation that lives in it
};

/// The process's own kernel, and then each Kernel that lives. Never destroyed, since a Simulation
/// may be a global.
std::vector<KernelUse>& kernel_uses() {
    static auto* const uses = new std::vector<KernelUse>(1);
    return *uses;
}

bool fresh_kernels_are_forbidden = false;

void refuse_stranded_modules() {
    for (const sc_core::sc_object* object : sc_core::sc_get_top_level_objects()) {
        const bool is_hardware = dynamic_cast<const sc_core::sc_module*>(object) != nullptr ||
                                 dynamic_cast<const sc_core::sc_prim_channel*>(object) != nullptr;
        if (is_hardware && !kernel_uses().back().members.contains(object->name())) {
            throw std::logic_error{fmt::format(
                "\"{}\" would never run: it is in the kernel of an earlier simulation; build it "
                "after the new Simulation, or declare a callsim::Kernel before both",
                object->name())};
        }
    }
}

#if IEEE_1666_SYSTEMC >= 202301L
/// Among these processes and those that they spawned.
sc_core::sc_object* find_live_thread(const std::vector<sc_core::sc_object*>& objects) {
    for (sc_core::sc_object* object : objects) {
        const sc_core::sc_process_handle process{object};
        if (!process.valid()) {
            continue;
        }
        if (sc_core::sc_object* child = find_live_thread(object->get_child_objects())) {
            return child;
        }
        if (process.proc_kind() != sc_core::SC_METHOD_PROC_ && !process.terminated()) {
            return object;
        }
    }
    return nullptr;
}
#endif

/// It has the time resolution of the one before.
sc_core::sc_simcontext* switch_to_new_context() {
    constexpr double picosecond = 1e-12;
    const double resolution = sc_core::sc_curr_simcontext != nullptr
                                  ? sc_core::sc_get_time_resolution().to_seconds()
                                  : picosecond;
    // With no current context, SystemC makes one and does all that belongs to it.
    sc_core::sc_curr_simcontext = nullptr;
    sc_core::sc_simcontext* context = sc_core::sc_get_curr_simcontext();
    // A resolution is a power of ten. The default stays open, for the caller to set.
    if (const double power = std::round(std::log10(resolution / picosecond)); power != 0) {
        sc_core::sc_set_time_resolution(std::pow(10, power + 3), sc_core::SC_FS);
    }
    return context;
}

} // namespace

Kernel::Kernel() : outer_{sc_core::sc_curr_simcontext} {
    if (fresh_kernels_are_forbidden) {
        throw std::logic_error{"this process may not make a second SystemC kernel; run each "
                               "simulation through run_in_child"};
    }
    context_.reset(switch_to_new_context());
    kernel_uses().emplace_back();
}

Kernel::~Kernel() {
    kernel_uses().pop_back();
#if IEEE_1666_SYSTEMC >= 202301L
    // SystemC 3 deletes a context's coroutine package before its threads, which still use it.
    while (sc_core::sc_object* thread = find_live_thread(sc_core::sc_get_top_level_objects())) {
        delete thread;
    }
#endif
    context_.reset();
    restore_sanitizer_stack();
    sc_core::sc_curr_simcontext = outer_;
    sc_core::sc_default_global_context = outer_;
}

void forbid_fresh_kernels() {
    fresh_kernels_are_forbidden = true;
}

KernelClaim::KernelClaim() {
    if (sc_core::sc_get_status() != sc_core::SC_ELABORATION) {
        fresh_.emplace();
    } else if (kernel_uses().back().was_claimed) {
        // Even if that simulation is gone, the kernel still has its processes.
        refuse_stranded_modules();
        fresh_.emplace();
    }
    depth_ = kernel_uses().size();
    kernel_uses().back().was_claimed = true;
    for (const sc_core::sc_object* object : sc_core::sc_get_top_level_objects()) {
        join_simulation(*object);
    }
}

KernelClaim::~KernelClaim() {
    if (depth_ <= kernel_uses().size()) {
        kernel_uses()[depth_ - 1].members.clear();
    }
    // The process's own kernel is spent, and a released program may go on to a bench of its own.
    if (depth_ == 1 && kernel_uses().size() == 1 && !fresh_kernels_are_forbidden &&
        sc_core::sc_get_status() != sc_core::SC_ELABORATION) {
        switch_to_new_context();
    }
}

void KernelClaim::require_current() const {
    if (depth_ != kernel_uses().size()) {
        throw std::logic_error{"a simulation cannot run while a later Simulation or Kernel lives"};
    }
}

void join_simulation(const sc_core::sc_object& object) {
    const sc_core::sc_object* top = &object;
    while (top->get_parent_object() != nullptr) {
        top = top->get_parent_object();
    }
    if (std::ranges::count(sc_core::sc_get_top_level_objects(), top) == 0) {
        throw std::logic_error{fmt::format(
            "\"{}\" is in the kernel of another simulation; build one for each Simulation",
            top->name())};
    }
    kernel_uses().back().members.insert(top->name());
}

void run_kernel_until(const sc_core::sc_time& end) {
    const sc_core::sc_time duration = end - sc_core::sc_time_stamp();
    sc_core::sc_event pause{"pause"};
    pause.notify(duration);
    sc_core::sc_start(duration);
    restore_sanitizer_stack();
}

void run_kernel() {
    for (Processor* processor : find_all<Processor>(sc_core::sc_get_top_level_objects())) {
        processor->pause_kernel_on_stop();
    }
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
