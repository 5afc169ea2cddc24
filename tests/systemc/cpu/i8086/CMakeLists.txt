callsim_tests(i8086 SOURCES conform_test.cpp run_test.cpp USES callsim::conform callsim::testing_runs)
