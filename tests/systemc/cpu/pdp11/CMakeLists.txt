callsim_tests(pdp11
  SOURCES known_results_test.cpp microcode_test.cpp random_programs.cpp run_test.cpp
          simh_test.cpp timing_test.cpp
  USES callsim::conform callsim::testing_runs)
