callsim_tests(bus SOURCES protocol_test.cpp router_test.cpp USES callsim::memory)
