# The callsim command with a seventh machine. See docs/architecture.md.
cmake_minimum_required(VERSION 3.22)
project(tiny LANGUAGES CXX)
find_package(callsim REQUIRED)

add_executable(tinysim assembler.cpp main.cpp)
target_link_libraries(tinysim PRIVATE callsim::cli callsim::core)
