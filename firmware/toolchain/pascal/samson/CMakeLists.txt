callsim_library(toolchain/pascal/samson
                SOURCES back_end.cpp calls.cpp expressions.cpp program.cpp subroutines.cpp window.cpp
                USES callsim::toolchain_pascal callsim::toolchain_samson PRIVATE_USES fmt::fmt)
