# A project of your own that builds on an installed callsim. See docs/extending.md.
cmake_minimum_required(VERSION 3.22)
project(extension LANGUAGES CXX)

find_package(callsim REQUIRED)

add_executable(own_device own_device.cpp)
target_link_libraries(own_device PRIVATE callsim::run)

add_executable(own_bench own_bench.cpp)
target_link_libraries(own_bench PRIVATE callsim::regstack callsim::memory)

add_executable(own_policy own_policy.cpp)
target_link_libraries(own_policy PRIVATE callsim::cli callsim::regstack)
