callsim_tests(core
  SOURCES bare_test.cpp interrupts_test.cpp multiprocessor_test.cpp platform.cpp reset_test.cpp
          shell_test.cpp
  USES callsim::regress callsim::testing_runs)
