callsim_tests(bus SOURCES router_test.cpp USES callsim::memory)
