callsim_library(cpu/samson
  SOURCES alu.cpp bus_interface.cpp checks.cpp control_store.cpp cpu.cpp datapath.cpp fetch_unit.cpp
          frame_unit.cpp interpreter.cpp micro_program.cpp microcode_text.cpp order_parser.cpp
          real_unit.cpp scheduler.cpp sequencer.cpp step_check.cpp user_microcode.cpp
  USES callsim::core callsim::cpu_samson_isa callsim::microcode callsim::regstack
  PRIVATE_USES fmt::fmt)
