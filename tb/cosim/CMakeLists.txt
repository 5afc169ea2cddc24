set(CALLSIM_RTL_DEPTHS "2;4;7;8;16;32" CACHE STRING "The depths of the RTL that are built in")
set(CALLSIM_RTL_SOURCES "" CACHE STRING
    "Absolute paths of your own module regstack, packages first; empty for ours")

set(our_rtl regstack_pkg.sv regstack_check.sv regstack_engine.sv regstack_ram.sv regstack.sv
            regstack_pipelined.sv)
list(TRANSFORM our_rtl PREPEND ${PROJECT_SOURCE_DIR}/rtl/)
set(rtl_configuration ${PROJECT_SOURCE_DIR}/rtl/configuration)

find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})
# One for each model that verilate.cmake makes, in its order.
set(units ${CALLSIM_RTL_DEPTHS} covered lean pipelined_8 pipelined_16 pipelined_covered pipelined_lean)
if(CALLSIM_RTL_SOURCES)
  list(REMOVE_ITEM units lean)
endif()
list(TRANSFORM units REPLACE "(.+)" "model_\\1.cpp")
add_custom_command(
  OUTPUT variants.cpp ${units} COMMENT "Verilating the register stack" VERBATIM
  DEPENDS ${our_rtl} ${CALLSIM_RTL_SOURCES} ${rtl_configuration} verilate.cmake public.vlt
          ${VERILATOR_BIN}
  COMMAND ${CMAKE_COMMAND} -E env VERILATOR_ROOT=${VERILATOR_ROOT}
          ${CMAKE_COMMAND} -DVERILATOR=${VERILATOR_BIN} "-DDEPTHS=${CALLSIM_RTL_DEPTHS}"
          "-DOURS=${our_rtl}" "-DUSERS=${CALLSIM_RTL_SOURCES}" -DCONFIGURATION=${rtl_configuration}
          "-DUNITS=${units}" -P ${CMAKE_CURRENT_SOURCE_DIR}/verilate.cmake)

# Verilator's run-time library.
set(runtime verilated.cpp verilated_cov.cpp verilated_threads.cpp verilated_vpi.cpp)
list(TRANSFORM runtime PREPEND ${VERILATOR_ROOT}/include/)
add_library(callsim_verilator STATIC ${runtime} harness/stop_hooks.cpp)
target_include_directories(callsim_verilator SYSTEM PUBLIC ${VERILATOR_ROOT}/include
                           ${VERILATOR_ROOT}/include/vltstd)
target_compile_definitions(callsim_verilator PUBLIC VM_SC=0 VM_COVERAGE=1 VL_TIME_CONTEXT)
target_compile_options(callsim_verilator PRIVATE -w -O1
                       -include ${CMAKE_CURRENT_SOURCE_DIR}/harness/stop_hooks.hpp)
target_link_libraries(callsim_verilator PUBLIC Threads::Threads)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_link_libraries(callsim_verilator PRIVATE atomic)
endif()

# What it takes to Verilate on demand, with no checkout.
include(Embed)
callsim_embed(callsim_embedded_rtl ${PROJECT_SOURCE_DIR}/rtl regstack*.sv*)
callsim_embed(callsim_embedded_harness ${CMAKE_CURRENT_SOURCE_DIR} harness/* public.vlt)

callsim_library(cosim
  SOURCES comparison.cpp data_check.cpp inner_signals.cpp loaded_model.cpp lockstep.cpp plan.cpp
          rtl_build.cpp rtl_choice.cpp rtl_glue.cpp rtl_module.cpp rtl_source.cpp
          rtl_unit.cpp
  USES callsim::regstack
  PRIVATE_USES callsim::toolchain_support callsim_verilator fmt::fmt callsim_embedded_rtl
               callsim_embedded_harness ${CMAKE_DL_LIBS})
list(JOIN CALLSIM_RTL_SOURCES | own_sources)
target_compile_definitions(callsim_cosim PRIVATE CALLSIM_RTL_SOURCES="${own_sources}")

target_sources(callsim_cosim PRIVATE variants.cpp ${units})
set_source_files_properties(variants.cpp ${units} PROPERTIES COMPILE_OPTIONS -w
                            SKIP_UNITY_BUILD_INCLUSION ON)
# After SystemC's header, verilated.h would take this for a build with --sc.
foreach(target callsim_cosim callsim_cosim_lint)
  target_compile_options(${target} PRIVATE -include verilated.h)
endforeach()
