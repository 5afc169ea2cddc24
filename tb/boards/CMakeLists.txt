callsim_library(boards
  SOURCES board.cpp
          machines.cpp
          memory_settings.cpp
          pdp11/board.cpp pdp11/machine.cpp pdp11/teletype.cpp
          samson/board.cpp samson/machine.cpp
  USES callsim::devices callsim::memory callsim::toolchain_image
       callsim::cpu_pdp11
       callsim::cpu_samson
  PRIVATE_USES fmt::fmt
               callsim::toolchain_pdp11
               callsim::toolchain_samson callsim::cosim
)
