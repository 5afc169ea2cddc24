callsim_library(boards/samson
  SOURCES board.cpp frames.cpp machine.cpp
  USES callsim::boards callsim::cpu_samson
  PRIVATE_USES callsim::cosim callsim::observe_stack callsim::toolchain_samson
               callsim::toolchain_pascal_samson)
