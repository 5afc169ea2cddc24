callsim_tests(cosim SOURCES cosim_test.cpp USES callsim::cosim callsim::stack_bench)
