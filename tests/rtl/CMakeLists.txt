callsim_tests(rtl SOURCES delivery_test.cpp proof_test.cpp)
