callsim_tests(observe
  SOURCES bus_signals_test.cpp call_stack_test.cpp fst_writer_test.cpp ledger_test.cpp
          second_thread_test.cpp waves_test.cpp
  USES callsim::ledger callsim::testing_runs)
