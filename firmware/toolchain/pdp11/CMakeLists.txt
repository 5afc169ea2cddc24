include(Embed)
callsim_embed(callsim_rt11 ${PROJECT_SOURCE_DIR}/firmware/runtime/pdp11/rt11 *.mac)

callsim_library(toolchain/pdp11
                SOURCES assembler.cpp conditional_directives.cpp context.cpp control_directives.cpp
                        data_directives.cpp encoder.cpp expressions.cpp macro_directives.cpp
                        mnemonics.cpp operands.cpp statement.cpp syntax.cpp system_macros.cpp
                USES callsim::toolchain_image callsim::toolchain_support
                PRIVATE_USES callsim_rt11 callsim::toolchain_assembler callsim::cpu_pdp11_isa fmt::fmt)
