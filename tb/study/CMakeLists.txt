callsim_library(study
  SOURCES comparison.cpp contestants.cpp measure.cpp results.cpp runner.cpp store.cpp study_file.cpp
  USES callsim::batch callsim::run
  PRIVATE_USES callsim::cosim callsim::matrix callsim::report callsim::spill PkgConfig::XXHASH)
