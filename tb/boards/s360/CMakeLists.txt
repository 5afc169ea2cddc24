callsim_library(boards/s360
  SOURCES board.cpp frames.cpp hercules.cpp machine.cpp
  USES callsim::boards callsim::cpu_s360
  PRIVATE_USES callsim::run callsim::toolchain_s360 callsim::toolchain_pascal_s360)
