#define CATCH_CONFIG_RUNNER
#include "callsim/testing/catch.hpp"

#if CALLSIM_CATCH_MAJOR > 2
#include <catch2/catch_session.hpp>
#endif
#include <systemc>

#include <cstdlib>

int sc_main(int argc, char* argv[]) {
    Catch::Session session;
    // Catch2 3 would pick another seed for each run.
    session.configData().rngSeed = 0;
    // Catch returns the number of failures, which could be taken for the status of a skip.
    return session.run(argc, argv) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char* argv[]) {
    // SystemC's banner would end up in the list of tests.
    setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
    // Properties get the same cases on every run, unless the caller asks for others.
    setenv("RC_PARAMS", "seed=1", 0);
    return sc_core::sc_elab_and_sim(argc, argv);
}
