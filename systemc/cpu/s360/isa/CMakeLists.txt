callsim_library(cpu/s360/isa SOURCES disassembler.cpp PRIVATE_USES fmt::fmt)
