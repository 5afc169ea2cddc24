callsim_library(toolchain/nasm SOURCES assembler.cpp reports.cpp staging.cpp
                USES callsim::toolchain_image callsim::toolchain_support
                PRIVATE_USES callsim::toolchain_assembler callsim::toolchain_gcc fmt::fmt)
