callsim_tests(s360_assembler SOURCES assembler_test.cpp gnu_as_test.cpp
              USES callsim::toolchain_s360 callsim::cpu_s360_isa fmt::fmt)
