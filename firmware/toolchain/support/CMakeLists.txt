callsim_library(toolchain/support SOURCES files.cpp processes.cpp scratch_folder.cpp text.cpp
                PRIVATE_USES fmt::fmt)
