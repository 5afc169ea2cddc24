callsim_tests(devices SOURCES devices_test.cpp USES callsim::testing_runs)
