callsim_tests(memory
  SOURCES direct_cache_test.cpp foreign_test.cpp sharing_test.cpp properties_test.cpp timing_test.cpp
  USES callsim::memory)
