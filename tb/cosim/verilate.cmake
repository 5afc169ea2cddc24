# Verilates SOURCES for each of DEPTHS, and once more with line coverage. Each model becomes one unit,
# as in Verilator's own makefiles, and variants.cpp lists them.

set(includes "#include \"callsim/cosim/variant.hpp\"\n")
set(table "")

# Verilator's manual gives a public signal as rootp->regstack__DOT__path__DOT__name.
function(list_members prefix)
  set(root ${prefix}___024root.h)
  file(READ verilated/${prefix}/${root} declarations)
  string(REGEX MATCHALL " regstack__DOT__[A-Za-z0-9_]+;" members "${declarations}")
  string(APPEND includes "#include \"verilated/${prefix}/${root}\"\n"
         "static callsim::cosim::Members members_of(const ${prefix}& model) { return {\n")
  foreach(member IN ITEMS ${members})
    string(REPLACE " regstack__DOT__" "" path ${member})
    string(REPLACE __DOT__ . path ${path})
    string(APPEND includes "  {\"${path}\", std::as_bytes(std::span{&model.rootp->${member}, 1})},\n")
  endforeach()
  set(includes "${includes}}; }\n" PARENT_SCOPE)
endfunction()

macro(add_variant prefix depth covered)
  execute_process(
    COMMAND ${VERILATOR} --cc --vpi --assert -O3 -Wno-fatal --x-assign fast --top-module regstack
            --prefix ${prefix} --Mdir verilated/${prefix} -GDepth=${depth} -GWidth=64
            -GIndexBits=32 ${ARGN} ${CMAKE_CURRENT_LIST_DIR}/public.vlt ${SOURCES}
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB parts verilated/${prefix}/*.cpp)
  list(TRANSFORM parts REPLACE "(.+)" "#include \"\\1\"\n")
  file(WRITE ${prefix}.cpp ${parts})
  string(APPEND includes "#include \"verilated/${prefix}/${prefix}.h\"\n")
  list_members(${prefix})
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
