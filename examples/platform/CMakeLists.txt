# callsim's processors as parts of your own SystemC platform. See docs/platforms.md.
cmake_minimum_required(VERSION 3.22)
project(platform LANGUAGES CXX)

find_package(callsim REQUIRED)

add_executable(clocked clocked.cpp)
target_link_libraries(clocked PRIVATE callsim::cpu_pdp11 callsim::memory callsim::toolchain_pdp11)

add_executable(two_processors two_processors.cpp)
target_link_libraries(two_processors PRIVATE callsim::cpu_s360 callsim::memory callsim::toolchain_s360)

add_executable(four_phase four_phase.cpp)
target_link_libraries(four_phase PRIVATE callsim::cpu_pdp11 callsim::memory callsim::toolchain_pdp11)
