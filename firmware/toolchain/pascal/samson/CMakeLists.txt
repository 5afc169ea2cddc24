callsim_library(toolchain/pascal/samson SOURCES calls.cpp expressions.cpp program.cpp window.cpp
                USES callsim::toolchain_pascal callsim::toolchain_samson PRIVATE_USES fmt::fmt)
