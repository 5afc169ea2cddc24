callsim_library(toolchain/pdp11
                SOURCES assembler.cpp conditional_directives.cpp context.cpp control_directives.cpp
                        data_directives.cpp encoder.cpp expressions.cpp macro_directives.cpp
                        mnemonics.cpp operands.cpp statement.cpp syntax.cpp
                USES callsim::toolchain_image callsim::toolchain_support
                PRIVATE_USES callsim::toolchain_assembler callsim::cpu_pdp11_isa fmt::fmt)
