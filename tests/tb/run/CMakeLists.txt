callsim_tests(run SOURCES child_test.cpp simulation_test.cpp USES callsim::testing_runs)
