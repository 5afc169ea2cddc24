callsim_library(toolchain/pascal/x86
                SOURCES conventions.cpp instructions.cpp jumps.cpp layout.cpp program.cpp
                USES callsim::toolchain_pascal PRIVATE_USES fmt::fmt)
