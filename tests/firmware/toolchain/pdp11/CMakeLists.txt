callsim_tests(macro11
              SOURCES encoding_test.cpp errors_test.cpp macros_test.cpp sections_test.cpp
                      statements_test.cpp
              USES callsim::toolchain_pdp11 callsim::cpu_pdp11_isa)
