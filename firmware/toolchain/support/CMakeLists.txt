callsim_library(toolchain/support SOURCES files.cpp PRIVATE_USES fmt::fmt)
