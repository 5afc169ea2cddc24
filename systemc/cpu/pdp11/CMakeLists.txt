callsim_library(cpu/pdp11
  SOURCES alu.cpp bus_interface.cpp cpu.cpp decoder.cpp interrupt_logic.cpp microcode_text.cpp
          qbus_probes.cpp register_file.cpp sequencer.cpp sequencer_display.cpp
  USES callsim::core callsim::cpu_pdp11_isa
  PRIVATE_USES fmt::fmt)
