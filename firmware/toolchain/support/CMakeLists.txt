callsim_library(toolchain/support
                SOURCES cache.cpp files.cpp files_read.cpp processes.cpp products.cpp
                        scratch_folder.cpp text.cpp
                PRIVATE_USES fmt::fmt PkgConfig::XXHASH)
