callsim_library(boards/i8086
  SOURCES bios.cpp board.cpp conform.cpp dos.cpp machine.cpp rig.cpp
  USES callsim::boards callsim::cpu_i8086 callsim::observe
  PRIVATE_USES callsim::boards_x86 callsim::conform callsim::toolchain_masm callsim::toolchain_nasm
               callsim::toolchain_pascal_x86)
