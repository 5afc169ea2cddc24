include(Embed)
callsim_embed(callsim_embedded_c_library ${PROJECT_SOURCE_DIR}/firmware/runtime/x86 *.c *.h)

callsim_library(toolchain/gcc SOURCES compiler.cpp
                USES callsim::toolchain_support
                PRIVATE_USES callsim_embedded_c_library fmt::fmt)
