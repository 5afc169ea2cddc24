add_subdirectory(toolchain/support)
add_subdirectory(toolchain/image)
add_subdirectory(toolchain/assembler)
add_subdirectory(toolchain/pdp11)
