callsim_library(cpu/s360
  SOURCES control_store.cpp cpu.cpp datapath.cpp decimal_unit.cpp free_storage.cpp interpreter.cpp
          interruption.cpp linkage.cpp micro_orders.cpp micro_program.cpp microcode_text.cpp
          order_text.cpp registers.cpp sequencer.cpp storage_interface.cpp storage_probes.cpp
          supervisor.cpp teaching.cpp whole_steps.cpp
  USES callsim::core callsim::cpu_s360_isa
  PRIVATE_USES fmt::fmt)
