callsim_library(loaders SOURCES elf_code.cpp elf_loader.cpp exe_loader.cpp loaders.cpp pdp11_loaders.cpp text_loaders.cpp
                USES callsim::toolchain_image
                PRIVATE_USES PkgConfig::LIBDW PkgConfig::LIBELF fmt::fmt)
