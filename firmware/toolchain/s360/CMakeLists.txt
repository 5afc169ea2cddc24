callsim_library(toolchain/s360
  SOURCES assembler.cpp constants.cpp context.cpp directives.cpp encoder.cpp expressions.cpp
          job.cpp macro_variables.cpp macros.cpp missing.cpp statement.cpp system_macros.cpp usings.cpp
  USES callsim::toolchain_image callsim::toolchain_support
  PRIVATE_USES callsim::cpu_s360_isa callsim::toolchain_assembler fmt::fmt)
