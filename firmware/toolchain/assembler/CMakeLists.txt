callsim_library(toolchain/assembler
                SOURCES conditions.cpp diagnostics.cpp expression.cpp listing.cpp macro.cpp pass.cpp
                        scanner.cpp sections.cpp source_files.cpp source_stream.cpp symbols.cpp
                USES callsim::toolchain_image callsim::toolchain_support PRIVATE_USES fmt::fmt)
