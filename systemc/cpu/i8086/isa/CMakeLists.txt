callsim_library(cpu/i8086/isa SOURCES disassembler.cpp PRIVATE_USES fmt::fmt)
