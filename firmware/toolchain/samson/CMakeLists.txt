callsim_library(toolchain/samson
                SOURCES assembler.cpp context.cpp directives.cpp encoder.cpp needs.cpp syntax.cpp
                USES callsim::toolchain_image callsim::toolchain_support callsim::cpu_samson_isa
                PRIVATE_USES callsim::toolchain_assembler fmt::fmt)
