callsim_library(core
  SOURCES bus_master.cpp clocked_shell.cpp core.cpp interrupt_latch.cpp tracing.cpp
  USES callsim::bus
  PRIVATE_USES fmt::fmt)
