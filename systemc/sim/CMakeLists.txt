callsim_library(sim
  SOURCES address_sanitizer.cpp hierarchy.cpp kernel.cpp probe.cpp processor.cpp run_ahead.cpp
          settings.cpp spelling.cpp timebase.cpp timeline.cpp
  USES callsim::systemc
  PRIVATE_USES fmt::fmt)
