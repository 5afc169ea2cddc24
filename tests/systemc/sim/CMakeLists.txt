callsim_tests(sim SOURCES run_ahead_test.cpp settings_test.cpp USES callsim::sim rapidcheck)
