callsim_library(testing SOURCES main.cpp environment.cpp
                USES Catch2::Catch2 callsim::systemc callsim::toolchain_support fmt::fmt)
target_compile_options(callsim_testing PRIVATE -O0)
target_compile_definitions(callsim_testing PRIVATE CALLSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           PUBLIC CALLSIM_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
