callsim_tests(regstack SOURCES register_stack_test.cpp USES callsim::regstack callsim::memory)
