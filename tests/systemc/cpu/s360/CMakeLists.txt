callsim_tests(s360
  SOURCES control_store_test.cpp hercules_test.cpp known_results_test.cpp microcode_test.cpp
          random_cases.cpp run_test.cpp storage.cpp timing_test.cpp
  USES callsim::testing_runs fmt::fmt)
