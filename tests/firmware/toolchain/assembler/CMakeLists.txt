callsim_tests(assembler_core SOURCES expression_test.cpp USES callsim::toolchain_assembler)
