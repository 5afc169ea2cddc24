callsim_library(boards/pdp11
  SOURCES board.cpp conform.cpp frames.cpp machine.cpp parity.cpp simh.cpp
  USES callsim::boards callsim::cpu_pdp11
  PRIVATE_USES callsim::conform callsim::toolchain_pdp11 callsim::toolchain_pascal_pdp11)
