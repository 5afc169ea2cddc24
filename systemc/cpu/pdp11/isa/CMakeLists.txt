callsim_library(cpu/pdp11/isa SOURCES disassembler.cpp instructions.cpp PRIVATE_USES fmt::fmt)
