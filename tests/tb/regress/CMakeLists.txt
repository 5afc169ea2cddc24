callsim_tests(regress SOURCES checks_test.cpp matrix_test.cpp regress_test.cpp workflow_test.cpp
              USES callsim::regress callsim::testing_runs)
target_compile_definitions(test_regress PRIVATE CALLSIM_PROGRAM="$<TARGET_FILE:callsim>")
add_dependencies(test_regress callsim)
