callsim_library(boards
  SOURCES board.cpp machines.cpp memory_settings.cpp pascal.cpp teletype.cpp
          i8086/board.cpp i8086/dos.cpp i8086/machine.cpp
          pdp11/board.cpp pdp11/machine.cpp
          s360/board.cpp s360/machine.cpp
          samson/board.cpp samson/machine.cpp
          x86/board.cpp x86/linux.cpp x86/machine.cpp
  USES callsim::devices callsim::memory callsim::toolchain_image callsim::toolchain_pascal
       callsim::cpu_i8086 callsim::cpu_pdp11 callsim::cpu_s360 callsim::cpu_samson callsim::cpu_x86
  PRIVATE_USES fmt::fmt callsim::cosim callsim::loaders
               callsim::toolchain_gcc callsim::toolchain_nasm
               callsim::toolchain_pdp11 callsim::toolchain_pascal_pdp11
               callsim::toolchain_s360 callsim::toolchain_pascal_s360
               callsim::toolchain_samson callsim::toolchain_pascal_samson
               callsim::toolchain_pascal_x86)
