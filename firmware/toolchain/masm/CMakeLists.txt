callsim_library(toolchain/masm
                SOURCES assembler.cpp data.cpp expander.cpp instructions.cpp operands.cpp
                        resemblance.cpp segments.cpp tokens.cpp translator.cpp
                USES callsim::toolchain_image callsim::toolchain_support
                PRIVATE_USES callsim::toolchain_assembler callsim::toolchain_nasm fmt::fmt)
