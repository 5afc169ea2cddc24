include(Embed)
callsim_embed(callsim_embedded_synthesis ${PROJECT_SOURCE_DIR}/rtl synth/results.csv)

callsim_library(study
  SOURCES baseline.cpp comparison.cpp comparison_table.cpp contestants.cpp estimate.cpp findings.cpp
          layouts.cpp measure.cpp results.cpp runner.cpp store.cpp study_file.cpp surroundings.cpp
          synthesis.cpp
  USES callsim::batch callsim::run
  PRIVATE_USES callsim::cosim callsim::matrix callsim::report callsim::spill
               callsim_embedded_synthesis PkgConfig::XXHASH)
