callsim_library(cpu/i8086
  SOURCES alu.cpp bus_unit.cpp cpu.cpp decoder.cpp display.cpp execution_unit.cpp microcode_text.cpp
          pin_probes.cpp register_file.cpp
  USES callsim::core callsim::cpu_i8086_isa
  PRIVATE_USES fmt::fmt)
# It switches on a T-state and a step's kind in every clock, and plain branches predict better.
# Its speed also moves by a tenth with where the linker puts it, unless it is aligned.
target_compile_options(callsim_cpu_i8086 PRIVATE -fno-jump-tables -falign-functions=64)
