callsim_tests(memory SOURCES properties_test.cpp timing_test.cpp USES callsim::memory)
