callsim_tests(rtl SOURCES proof_test.cpp)
