callsim_library(boards
  SOURCES board.cpp machines.cpp pdp11/board.cpp pdp11/machine.cpp pdp11/teletype.cpp
          samson/board.cpp samson/machine.cpp
  USES callsim::cpu_samson
       callsim::cpu_pdp11 callsim::devices callsim::memory callsim::toolchain_image
  PRIVATE_USES callsim::cosim callsim::toolchain_samson
               callsim::toolchain_pdp11 fmt::fmt)
