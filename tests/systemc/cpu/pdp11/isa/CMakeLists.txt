callsim_tests(pdp11_isa SOURCES instructions_test.cpp USES callsim::cpu_pdp11_isa)
