#pragma once

#include <systemc>

#include <memory>
#include <optional>

namespace callsim {

/// A fresh SystemC kernel for as long as the object lives, with the time resolution of the one
/// that it hides. Declare it before the modules, so that it outlives them. IEEE 1666 lets a process
/// elaborate once, so a process for each simulation is the portable way; see run_in_child.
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

/// From now on, making a Kernel throws std::logic_error. It holds a program to the standard.
void forbid_fresh_kernels();

/// Takes the current kernel, with the modules that are already in it, for one simulation. Only if
/// that kernel has started, or has been claimed before, does this make a Kernel.
class KernelClaim {
public:
    /// Throws std::logic_error if a Kernel would leave a module behind that has never run.
    KernelClaim();
    ~KernelClaim();
    KernelClaim(const KernelClaim&) = delete;
    KernelClaim& operator=(const KernelClaim&) = delete;

    /// Throws std::logic_error while a later Kernel hides the one that was claimed.
    void require_current() const;

private:
    std::optional<Kernel> fresh_;
    std::size_t depth_;
};

/// Counts the module that holds an object as part of the current simulation. Throws
/// std::logic_error if it was built in another kernel.
void join_simulation(const sc_core::sc_object& object);

/// Runs the kernel up to a time, and pauses before anything acts at that time. Masters that run
/// ahead see the end as a pending event, so they do not pass it.
void run_kernel_until(const sc_core::sc_time& end);

/// Runs until a processor stops, or the kernel is paused or has nothing left to do.
void run_kernel();

} // namespace callsim
