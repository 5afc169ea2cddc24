callsim_library(cpu/s360
  SOURCES cpu.cpp datapath.cpp free_storage.cpp interruption.cpp linkage.cpp registers.cpp
          routines_branch.cpp routines_convert.cpp routines_decimal.cpp routines_fields.cpp
          routines_fixed.cpp routines_multiply.cpp routines_packing.cpp routines_shift.cpp
          routines_status.cpp routines_teaching.cpp sequencer.cpp storage_interface.cpp
          storage_probes.cpp supervisor.cpp
  USES callsim::core callsim::cpu_s360_isa
  PRIVATE_USES fmt::fmt)
