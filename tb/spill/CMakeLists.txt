callsim_library(spill SOURCES optimum.cpp replay.cpp trace.cpp
                USES callsim::regstack callsim::memory
                PRIVATE_USES callsim::toolchain_support fmt::fmt)
