add_subdirectory(loaders)
