callsim_tests(boards SOURCES board_files_test.cpp hierarchies_test.cpp
              USES callsim::regress callsim::testing_runs)
