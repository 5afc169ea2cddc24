callsim_library(cpu/samson
  SOURCES alu.cpp bus_interface.cpp contexts.cpp cpu.cpp datapath.cpp fetch_unit.cpp
          frame_unit.cpp real_unit.cpp routines_arithmetic.cpp routines_calls.cpp
          routines_jumps.cpp routines_memory.cpp routines_processes.cpp scheduler.cpp
          sequencer.cpp
  USES callsim::core callsim::cpu_samson_isa callsim::regstack
  PRIVATE_USES fmt::fmt)
