#include "callsim/cli/commands.hpp"
#include "callsim/sim/kernel.hpp"

#include <systemc>

#include <cstdlib>

int sc_main(int argc, char* argv[]) {
    callsim::forbid_fresh_kernels();
    return callsim::cli::run_command_line(argc, argv);
}

int main(int argc, char* argv[]) {
    // Standard output belongs to the guest, and standard error to our own summary.
    setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
    return sc_core::sc_elab_and_sim(argc, argv);
}
