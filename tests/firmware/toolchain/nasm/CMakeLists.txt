callsim_tests(nasm SOURCES assembler_test.cpp USES callsim::toolchain_nasm)
