add_subdirectory(toolchain/support)
add_subdirectory(toolchain/image)
