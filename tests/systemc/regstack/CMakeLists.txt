callsim_library(stack_bench SOURCES bench.cpp random_program.cpp
                USES callsim::regstack callsim::memory)

callsim_tests(regstack SOURCES policy_test.cpp register_stack_test.cpp
              USES callsim::stack_bench rapidcheck)
