find_package(PkgConfig REQUIRED)
pkg_check_modules(UNICORN REQUIRED IMPORTED_TARGET unicorn)

callsim_tests(x86
  SOURCES c_test.cpp float_test.cpp linux_test.cpp phases_test.cpp programs.cpp
          random_instructions.cpp run_test.cpp stack_cases_test.cpp timing_test.cpp unicorn_test.cpp
  USES callsim::loaders callsim::testing_runs PkgConfig::UNICORN Zydis::Zydis)
target_compile_definitions(test_x86 PRIVATE CALLSIM_PROGRAM="$<TARGET_FILE:callsim>")
add_dependencies(test_x86 callsim)
