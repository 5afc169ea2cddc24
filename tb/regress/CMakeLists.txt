callsim_library(regress SOURCES junit.cpp manifest.cpp processes.cpp verdict.cpp USES callsim::run)
