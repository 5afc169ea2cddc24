callsim_tests(pdp11_firmware SOURCES programs_test.cpp USES callsim::toolchain_pdp11)
