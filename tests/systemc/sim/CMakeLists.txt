callsim_tests(sim SOURCES kernel_test.cpp run_ahead_test.cpp settings_test.cpp USES callsim::sim rapidcheck)
