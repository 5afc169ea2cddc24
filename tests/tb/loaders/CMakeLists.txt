callsim_tests(loaders SOURCES loaders_test.cpp USES callsim::loaders rapidcheck)
