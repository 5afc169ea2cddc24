add_subdirectory(cpu/pdp11/isa)
