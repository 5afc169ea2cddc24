# Verilates the models that are built in. Each becomes one of the UNITS, since newer Verilators let
# no two share one, and variants.cpp lists them all. The files USERS, if there are any, stand in for
# the plain design of the files OURS.

set(includes "#include \"callsim/cosim/variant.hpp\"\n")
set(table "")

# Verilator's manual gives a public signal as rootp->top__DOT__path__DOT__name.
function(list_members prefix top)
  set(root ${prefix}___024root.h)
  file(READ verilated/${prefix}/${root} declarations)
  string(REGEX MATCHALL " ${top}__DOT__[A-Za-z0-9_]+;" members "${declarations}")
  string(APPEND includes "#include \"verilated/${prefix}/${root}\"\n"
         "static callsim::cosim::Members members_of(const ${prefix}& model) { return {\n")
  foreach(member IN ITEMS ${members})
    string(REPLACE " ${top}__DOT__" "" path ${member})
    string(REPLACE __DOT__ . path ${path})
    string(APPEND includes "  {\"${path}\", std::as_bytes(std::span{&model.rootp->${member}, 1})},\n")
  endforeach()
  set(includes "${includes}}; }\n" PARENT_SCOPE)
endfunction()

# Verilates the module `top` of the files `sources`, with the flags in ARGN.
macro(add_variant design kind depth width)
  set(prefix V${top}${depth}_${kind})
  execute_process(
    COMMAND ${VERILATOR} --cc --vpi --assert -O3 -Wno-fatal --x-assign fast --top-module ${top}
            --prefix ${prefix} --Mdir verilated/${prefix} ${ARGN}
            ${CMAKE_CURRENT_LIST_DIR}/public.vlt ${sources}
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB parts verilated/${prefix}/*.cpp)
  list(TRANSFORM parts REPLACE "(.+)" "#include \"\\1\"\n")
  list(POP_FRONT UNITS unit)
  file(WRITE ${unit} ${parts})
  string(APPEND includes "#include \"verilated/${prefix}/${prefix}.h\"\n")
  list_members(${prefix} ${top})
  string(COMPARE EQUAL ${kind} covered is_covered)
  string(COMPARE EQUAL ${kind} lean is_lean)
  set(shows_all_state 0)
  if(${design} STREQUAL "plain" AND NOT USERS AND NOT is_covered)
    set(shows_all_state 1)
  endif()
  string(APPEND table "  {${depth}, ${is_covered}, &make_instance<${prefix}>, "
         "regstack::Design::${design}, ${width}, ${is_lean}, ${shows_all_state}},\n")
endmacro()

# With every policy, and words that are wide enough for any stack.
macro(add_full_variant design kind depth)
  add_variant(${design} ${kind} ${depth} 64 -GDepth=${depth} -GWidth=64 -GIndexBits=32 ${ARGN})
endmacro()

# Exactly what is synthesised and proved.
macro(add_lean_variant design)
  file(STRINGS ${CONFIGURATION} parameters REGEX "^[A-Za-z]+=")
  string(REGEX MATCH "Depth=([0-9]+).*Width=([0-9]+)" matched "${parameters}")
  list(TRANSFORM parameters PREPEND -G)
  add_variant(${design} lean ${CMAKE_MATCH_1} ${CMAKE_MATCH_2} -Wno-WIDTH ${parameters})
endmacro()

file(REMOVE_RECURSE verilated)
file(MAKE_DIRECTORY verilated)

set(top regstack)
set(sources ${OURS})
if(USERS)
  set(sources ${USERS})
endif()
foreach(depth IN LISTS DEPTHS)
  add_full_variant(plain full ${depth})
endforeach()
list(GET DEPTHS -1 last_depth)
add_full_variant(plain covered ${last_depth} --coverage-line)
if(NOT USERS)
  add_lean_variant(plain)
endif()

set(top regstack_pipelined)
set(sources ${OURS})
add_full_variant(pipelined full 8)
add_full_variant(pipelined full 16)
add_full_variant(pipelined covered 5 --coverage-line)
add_lean_variant(pipelined)

file(WRITE variants.cpp
     "${includes}std::vector<callsim::cosim::Variant> callsim::cosim::variants() { return {\n${table}}; }\n")
