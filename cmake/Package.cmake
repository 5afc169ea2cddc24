# The Debian package, which the target "package" makes of what Install.cmake installs.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "callsim developers")
set(CPACK_PACKAGE_DESCRIPTION
    "SystemC models of the PDP-11, SAMSON, System/360 and x86, with their assemblers, a Pascal
compiler, and the register stack's RTL.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Programs for the x86 machines are built with these.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, nasm")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc, gcc-multilib, libc6-dev, g++, make, verilator, gtkwave")
# find_package(callsim) needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, pkg-config, libsystemc-dev, libcli11-dev, \
libfmt-dev, nlohmann-json3-dev, libtomlplusplus-dev, libelf-dev, libdw-dev, zlib1g-dev, \
libzydis-dev, libzycore-dev, libxxhash-dev, liblz4-dev")
include(CPack)
