callsim_tests(boards SOURCES board_files_test.cpp hierarchies_test.cpp machines_test.cpp
              USES callsim::cli callsim::testing_runs)
