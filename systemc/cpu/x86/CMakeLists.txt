callsim_library(cpu/x86
  SOURCES alu.cpp bus_interface.cpp cpu.cpp datapath.cpp decode_stage.cpp prefetcher.cpp
          register_file.cpp routines_arithmetic.cpp routines_bits.cpp routines_calls.cpp
          routines_moves.cpp routines_system.cpp sequencer.cpp
  USES callsim::core callsim::cpu_x86_isa
  PRIVATE_USES fmt::fmt)
