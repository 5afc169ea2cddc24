callsim_library(microcode SOURCES source.cpp PRIVATE_USES callsim::sim fmt::fmt)
