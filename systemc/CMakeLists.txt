add_subdirectory(sim)
add_subdirectory(bus)
add_subdirectory(memory)
add_subdirectory(cpu/pdp11/isa)
