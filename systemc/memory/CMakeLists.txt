callsim_library(memory SOURCES memory.cpp USES callsim::bus)
