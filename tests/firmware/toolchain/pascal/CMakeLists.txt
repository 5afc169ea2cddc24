callsim_tests(pascal SOURCES errors_test.cpp platforms.cpp programs_test.cpp quality_test.cpp
                      random_program.cpp random_test.cpp random_turbo.cpp s360_test.cpp
                      samson_test.cpp turbo_test.cpp
              USES callsim::testing_runs callsim::loaders fmt::fmt)
target_compile_definitions(test_pascal PRIVATE CALLSIM_PROGRAM="$<TARGET_FILE:callsim>")
add_dependencies(test_pascal callsim)
