# A project of your own that builds on callsim. See docs/extending.md.
cmake_minimum_required(VERSION 3.22)
project(extension LANGUAGES CXX)

set(CALLSIM_GIT "" CACHE STRING "A git URL to fetch callsim from; empty to use an installed one")
if(CALLSIM_GIT)
  include(FetchContent)
  FetchContent_Declare(callsim GIT_REPOSITORY ${CALLSIM_GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(callsim)
else()
  find_package(callsim REQUIRED)
endif()

add_executable(own_device own_device.cpp)
target_link_libraries(own_device PRIVATE callsim::run)

add_executable(own_bench own_bench.cpp)
target_link_libraries(own_bench PRIVATE callsim::regstack callsim::memory)

add_executable(own_policy own_policy.cpp)
target_link_libraries(own_policy PRIVATE callsim::cli callsim::regstack)
