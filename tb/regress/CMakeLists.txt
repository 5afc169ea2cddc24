callsim_library(regress
  SOURCES accept.cpp expectations.cpp junit.cpp last_run.cpp manifest.cpp observations.cpp
          pattern.cpp results.cpp verdict.cpp verdict_file.cpp
  USES callsim::run PRIVATE_USES callsim::cosim callsim::diff callsim::lines callsim::matrix)
