find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET GLOBAL libdw)

callsim_library(loaders SOURCES elf_loader.cpp loaders.cpp pdp11_loaders.cpp text_loaders.cpp
                USES callsim::toolchain_image
                PRIVATE_USES PkgConfig::LIBDW PkgConfig::LIBELF fmt::fmt)
