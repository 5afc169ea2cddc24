callsim_library(cpu/pdp11
  SOURCES alu.cpp bus_interface.cpp cpu.cpp decoder.cpp interrupt_logic.cpp microcode_text.cpp
          path_check.cpp qbus_probes.cpp register_file.cpp sequencer.cpp sequencer_display.cpp
          step_parser.cpp user_microcode.cpp
  USES callsim::core callsim::cpu_pdp11_isa callsim::microcode
  PRIVATE_USES fmt::fmt)
