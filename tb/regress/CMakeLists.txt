callsim_library(regress SOURCES junit.cpp manifest.cpp verdict.cpp USES callsim::run)
