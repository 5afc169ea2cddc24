callsim_library(toolchain/image SOURCES image.cpp USES callsim::toolchain_support)
