callsim_library(toolchain/pascal/pdp11 SOURCES conventions.cpp instructions.cpp program.cpp
                USES callsim::toolchain_pascal PRIVATE_USES callsim::toolchain_pdp11 fmt::fmt)
