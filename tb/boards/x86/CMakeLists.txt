callsim_library(boards/x86
  SOURCES board.cpp frames.cpp linux.cpp machine.cpp microcode.cpp
  USES callsim::boards callsim::cpu_x86
  PRIVATE_USES callsim::loaders callsim::observe_stack callsim::run callsim::toolchain_gcc
               callsim::toolchain_nasm callsim::toolchain_pascal_x86 Zydis::Zydis)
