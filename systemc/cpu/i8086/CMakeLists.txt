callsim_library(cpu/i8086
  SOURCES alu.cpp bus_unit.cpp cpu.cpp decoder.cpp display.cpp execution_unit.cpp microcode_text.cpp
          register_file.cpp
  USES callsim::core callsim::cpu_i8086_isa
  PRIVATE_USES fmt::fmt)
