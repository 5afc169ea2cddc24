callsim_library(cpu/pdp11/isa SOURCES instructions.cpp PRIVATE_USES fmt::fmt)
