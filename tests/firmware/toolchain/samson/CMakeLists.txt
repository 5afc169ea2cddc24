callsim_tests(samson_assembler SOURCES encoding_test.cpp errors_test.cpp USES callsim::toolchain_samson)
