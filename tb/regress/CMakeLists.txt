callsim_library(regress SOURCES junit.cpp manifest.cpp verdict.cpp verdict_file.cpp USES callsim::run)
