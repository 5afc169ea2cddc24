callsim_tests(cli
  SOURCES commands_test.cpp compare_test.cpp courses_test.cpp debug_test.cpp diff_test.cpp files_test.cpp
          kernels_test.cpp lines_test.cpp microcode_test.cpp run_test.cpp
          stack_view_test.cpp sweep_test.cpp triggers_test.cpp
  USES callsim::regress callsim::testing_runs)
target_compile_definitions(test_cli PRIVATE CALLSIM_PROGRAM="$<TARGET_FILE:callsim>")
add_dependencies(test_cli callsim)

add_test(NAME firmware.regress COMMAND callsim regress ${PROJECT_SOURCE_DIR}/firmware/regress.toml)
add_test(NAME demo COMMAND ${PROJECT_SOURCE_DIR}/tb/demo.sh $<TARGET_FILE:callsim> ${CMAKE_CURRENT_BINARY_DIR}/demo)
