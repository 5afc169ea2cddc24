callsim_tests(verify SOURCES own_rtl_test.cpp verify_test.cpp USES callsim::verify)
target_compile_definitions(test_verify PRIVATE CALLSIM_PROGRAM="$<TARGET_FILE:callsim>")
add_dependencies(test_verify callsim)
