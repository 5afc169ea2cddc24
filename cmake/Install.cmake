# Installs the program, and every library made so far as the package that find_package(callsim) finds.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

function(callsim_install_libraries folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "STATIC_LIBRARY|INTERFACE_LIBRARY")
      continue()
    endif()
    string(REGEX REPLACE "^callsim_" "" name ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS ${target} EXPORT callsim ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/callsim
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    callsim_install_libraries(${child})
  endforeach()
endfunction()

callsim_install_libraries(${PROJECT_SOURCE_DIR})
install(TARGETS callsim EXPORT callsim)

set(header_folder ${CMAKE_INSTALL_INCLUDEDIR})
if(NOT IS_ABSOLUTE ${header_folder})
  set(header_folder "\${CMAKE_INSTALL_PREFIX}/${header_folder}")
endif()
install(SCRIPT cmake/InstallHeaders.cmake
        CODE "callsim_install_headers(\"${PROJECT_SOURCE_DIR}\" \"${header_folder}\")")

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/callsim)
install(EXPORT callsim NAMESPACE callsim:: FILE targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(AnyNewerVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/callsim-config.cmake cmake/callsim-config-version.cmake cmake/Dependencies.cmake
              cmake/RegressionTests.cmake cmake/SystemC.cmake
              ${PROJECT_BINARY_DIR}/AnyNewerVersion.cmake
        DESTINATION ${package_folder})
install(DIRECTORY rtl/ DESTINATION ${CMAKE_INSTALL_DATADIR}/callsim/rtl USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md THIRD-PARTY.md TYPE DOC)
