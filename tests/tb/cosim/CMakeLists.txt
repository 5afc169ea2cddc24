callsim_tests(cosim SOURCES contract_test.cpp cosim_test.cpp USES callsim::cosim callsim::stack_bench)
