callsim_library(regstack
  SOURCES errors.cpp model.cpp policies.cpp policy.cpp register_file.cpp register_stack.cpp
          settings.cpp shell.cpp spill_engine.cpp stack_set.cpp
  USES callsim::bus
  PRIVATE_USES fmt::fmt)
