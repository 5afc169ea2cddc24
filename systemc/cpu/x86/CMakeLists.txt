callsim_library(cpu/x86
  SOURCES alu.cpp bus_interface.cpp cpu.cpp datapath.cpp decode_stage.cpp float_unit.cpp
          prefetcher.cpp register_file.cpp routines_arithmetic.cpp routines_bits.cpp
          routines_calls.cpp routines_moves.cpp routines_sse.cpp routines_system.cpp
          routines_x87.cpp sequencer.cpp sse_operations.cpp
  USES callsim::core callsim::cpu_x86_isa
  PRIVATE_USES fmt::fmt Zydis::Zydis)
