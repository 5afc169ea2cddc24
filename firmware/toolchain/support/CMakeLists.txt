callsim_library(toolchain/support SOURCES files.cpp scratch_folder.cpp text.cpp PRIVATE_USES fmt::fmt)
