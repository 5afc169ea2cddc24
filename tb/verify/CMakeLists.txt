callsim_library(verify SOURCES coverage.cpp plain_stack.cpp regstack_bench.cpp stimulus.cpp
                USES callsim::cosim PRIVATE_USES fmt::fmt)
