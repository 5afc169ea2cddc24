find_package(PkgConfig REQUIRED)
pkg_check_modules(UNICORN REQUIRED IMPORTED_TARGET unicorn)

callsim_tests(x86
  SOURCES c_test.cpp programs.cpp random_instructions.cpp run_test.cpp stack_cases_test.cpp
          timing_test.cpp unicorn_test.cpp
  USES callsim::testing_runs PkgConfig::UNICORN Zydis::Zydis)
