callsim_library(cpu/x86/isa SOURCES decoder.cpp operations.cpp PRIVATE_USES Zydis::Zydis)
