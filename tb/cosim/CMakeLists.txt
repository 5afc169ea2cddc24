set(CALLSIM_RTL_DEPTHS "2;4;7;8;16;32" CACHE STRING "The depths that the RTL is built for")
set(CALLSIM_RTL_SOURCES "" CACHE STRING
    "Absolute paths of your own module regstack, packages first; empty for ours")

set(rtl_sources ${CALLSIM_RTL_SOURCES})
if(NOT rtl_sources)
  set(rtl_sources regstack_pkg.sv regstack_check.sv regstack_engine.sv regstack.sv)
  list(TRANSFORM rtl_sources PREPEND ${PROJECT_SOURCE_DIR}/rtl/)
endif()

find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})
add_custom_command(
  OUTPUT variants.cpp COMMENT "Verilating the register stack" VERBATIM
  DEPENDS ${rtl_sources} verilate.cmake public.vlt
  COMMAND ${CMAKE_COMMAND} -DVERILATOR=${VERILATOR_BIN} "-DDEPTHS=${CALLSIM_RTL_DEPTHS}"
          "-DSOURCES=${rtl_sources}" -P ${CMAKE_CURRENT_SOURCE_DIR}/verilate.cmake)

# Verilator's run-time library, as one unit.
file(CONFIGURE OUTPUT verilator_runtime.cpp CONTENT
     "#include <verilated.cpp>\n#include <verilated_cov.cpp>\n#include <verilated_threads.cpp>\n")
add_library(callsim_verilator STATIC ${CMAKE_CURRENT_BINARY_DIR}/verilator_runtime.cpp)
target_include_directories(callsim_verilator SYSTEM PUBLIC ${VERILATOR_ROOT}/include
                           ${VERILATOR_ROOT}/include/vltstd)
target_compile_definitions(callsim_verilator PUBLIC VM_SC=1 VM_COVERAGE=1)
target_compile_options(callsim_verilator PRIVATE -w -O1)
target_link_libraries(callsim_verilator PUBLIC callsim::systemc)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_link_libraries(callsim_verilator PRIVATE atomic)
endif()

callsim_library(cosim
  SOURCES comparison.cpp data_check.cpp lockstep.cpp plan.cpp rtl_module.cpp rtl_unit.cpp
  USES callsim::regstack
  PRIVATE_USES callsim::toolchain_support callsim_verilator fmt::fmt)

# Verilator keeps eval() private in its SystemC output, and variant.hpp calls it.
target_sources(callsim_cosim PRIVATE variants.cpp)
set_source_files_properties(variants.cpp PROPERTIES COMPILE_OPTIONS "-w;-fno-access-control")
