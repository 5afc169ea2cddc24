callsim_library(toolchain/support SOURCES files.cpp text.cpp PRIVATE_USES fmt::fmt)
