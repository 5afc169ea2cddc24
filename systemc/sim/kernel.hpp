#pragma once

#include <systemc>

#include <memory>

namespace callsim {

/// A fresh SystemC kernel for as long as the object lives. The standard lets a process elaborate
/// once; with this, one process runs many simulations in turn. Declare it before the modules, so
/// that it outlives them.
class Kernel {
public:
    Kernel();
    ~Kernel();
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;

private:
    sc_core::sc_simcontext* outer_;
    std::unique_ptr<sc_core::sc_simcontext> context_;
};

/// Runs the kernel up to a time, and pauses before anything acts at that time. Masters that run
/// ahead see the end as a pending event, so they do not pass it.
void run_kernel_until(const sc_core::sc_time& end);

/// Runs until the kernel is paused, or has nothing left to do.
void run_kernel();

} // namespace callsim
