callsim_library(boards
  SOURCES board.cpp machines.cpp pdp11/board.cpp pdp11/machine.cpp pdp11/teletype.cpp
  USES callsim::cpu_pdp11 callsim::devices callsim::memory callsim::toolchain_image
  PRIVATE_USES callsim::toolchain_pdp11 fmt::fmt)
