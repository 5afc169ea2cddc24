# Verilates SOURCES for each of DEPTHS, and once more with line coverage, and joins the results into
# variants.cpp, so that the SystemC headers are parsed once.

set(includes "#include \"callsim/cosim/variant.hpp\"\n")
set(table "")

macro(add_variant prefix depth covered)
  execute_process(
    COMMAND ${VERILATOR} --sc -O3 -Wno-fatal --x-assign fast --top-module regstack --prefix ${prefix}
            --Mdir verilated/${prefix} -GDepth=${depth} -GWidth=64 -GIndexBits=32 ${ARGN}
            ${CMAKE_CURRENT_LIST_DIR}/public.vlt ${SOURCES}
    COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB parts verilated/${prefix}/*.cpp)
  foreach(part IN LISTS parts)
    string(APPEND includes "#include \"${part}\"\n")
  endforeach()
  string(APPEND table "  {${depth}, ${covered}, &make_instance<${prefix}>},\n")
endmacro()

file(REMOVE_RECURSE verilated)
file(MAKE_DIRECTORY verilated)
foreach(depth IN LISTS DEPTHS)
  add_variant(Vregstack${depth} ${depth} false)
endforeach()
list(GET DEPTHS -1 last_depth)
add_variant(Vregstack_covered ${last_depth} true --coverage-line)

file(WRITE variants.cpp
     "${includes}std::vector<callsim::cosim::Variant> callsim::cosim::variants() { return {\n${table}}; }\n")
