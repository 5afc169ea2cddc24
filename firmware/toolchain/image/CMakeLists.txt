callsim_library(toolchain/image
                SOURCES dwarf_writer.cpp elf_machines.cpp elf_writer.cpp flatten.cpp formats.cpp
                        image.cpp
                USES callsim::toolchain_support PRIVATE_USES PkgConfig::LIBELF fmt::fmt)
