callsim_tests(study
  SOURCES baseline_test.cpp estimate_test.cpp layouts_test.cpp split_test.cpp
  USES callsim::study)
target_compile_definitions(test_study PRIVATE CALLSIM_PROGRAM="$<TARGET_FILE:callsim>")
add_dependencies(test_study callsim)
