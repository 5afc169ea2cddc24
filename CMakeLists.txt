cmake_minimum_required(VERSION 3.22)
project(callsim VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A cycle-accurate laboratory for the cost of a procedure call")

option(CALLSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CALLSIM_WERROR "Treat compiler warnings as errors" OFF)
set(CALLSIM_TEST_SECONDS 300 CACHE STRING "The time after which a test counts as hung")
set(CALLSIM_SPLIT "" CACHE STRING
    "A regular expression: targets to compile file by file, which is quicker while you edit them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Targets)
include(Machines)
include(Dependencies)
include(RegressionTests)

add_subdirectory(systemc)
add_subdirectory(firmware)
add_subdirectory(tb)
include(Install)
if(PROJECT_IS_TOP_LEVEL)
  include(Package)
endif()

if(CALLSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
