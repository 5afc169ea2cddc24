find_package(Catch2 2.13 REQUIRED)
find_package(rapidcheck REQUIRED)
include(Catch)

add_subdirectory(support)
add_subdirectory(systemc/cpu/pdp11/isa)
add_subdirectory(systemc/sim)
