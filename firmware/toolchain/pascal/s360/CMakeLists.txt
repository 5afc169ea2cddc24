callsim_library(toolchain/pascal/s360
                SOURCES addressing.cpp conventions.cpp instructions.cpp pages.cpp program.cpp
                USES callsim::toolchain_pascal callsim::toolchain_s360 PRIVATE_USES fmt::fmt)
