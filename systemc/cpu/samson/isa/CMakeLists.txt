callsim_library(cpu/samson/isa SOURCES disassembler.cpp PRIVATE_USES fmt::fmt)
