# Compiles each header alone, with its target. OFFERED is a file of lines "HEADER TARGET".
cmake_minimum_required(VERSION 3.22)
project(headers LANGUAGES CXX)
find_package(callsim REQUIRED)

file(STRINGS ${OFFERED} lines)
foreach(line IN LISTS lines)
  separate_arguments(line)
  list(POP_FRONT line header target)
  string(MAKE_C_IDENTIFIER ${header} name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "#include <callsim/${header}>\n")
  add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE ${target})
endforeach()
