# Finds SystemC (a CMake package, SYSTEMC_HOME or pkg-config) and wraps it as callsim::systemc.

add_library(callsim::systemc INTERFACE IMPORTED GLOBAL)
find_package(Threads REQUIRED)

if(NOT "$ENV{SYSTEMC_HOME}" STREQUAL "")
  # If that install has no CMake package, the system's must not win.
  find_package(SystemCLanguage CONFIG QUIET PATHS $ENV{SYSTEMC_HOME} NO_DEFAULT_PATH)
elseif(NOT SYSTEMC_LIBRARY)
  find_package(SystemCLanguage CONFIG QUIET)
endif()
if(SystemCLanguage_FOUND)
  set(systemc_library SystemC::systemc)
else()
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(PC_SYSTEMC QUIET systemc)
  endif()
  find_path(SYSTEMC_INCLUDE_DIR systemc.h
            HINTS $ENV{SYSTEMC_HOME}/include ${PC_SYSTEMC_INCLUDE_DIRS})
  find_library(SYSTEMC_LIBRARY systemc HINTS $ENV{SYSTEMC_HOME} ${PC_SYSTEMC_LIBRARY_DIRS}
               PATH_SUFFIXES lib lib64 lib-linux64)
  if(NOT SYSTEMC_INCLUDE_DIR OR NOT SYSTEMC_LIBRARY)
    message(FATAL_ERROR "SystemC was not found. Run ./dev build, or set SYSTEMC_HOME.")
  endif()
  add_library(callsim_found_systemc UNKNOWN IMPORTED GLOBAL)
  set_target_properties(callsim_found_systemc PROPERTIES IMPORTED_LOCATION ${SYSTEMC_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${SYSTEMC_INCLUDE_DIR})
  set(systemc_library callsim_found_systemc)
endif()

# The library links only with code that names the C++ standard that it was built with.
if(NOT CALLSIM_SC_CPLUSPLUS)
  file(WRITE ${PROJECT_BINARY_DIR}/systemc_probe.cpp
       "#include <systemc>\nint sc_main(int, char**) { return 0; }\n")
  foreach(standard 201703L 202002L 201402L 201103L)
    try_compile(links ${PROJECT_BINARY_DIR}/systemc_probe ${PROJECT_BINARY_DIR}/systemc_probe.cpp
                COMPILE_DEFINITIONS -DSC_CPLUSPLUS=${standard}
                LINK_LIBRARIES ${systemc_library} Threads::Threads)
    if(links)
      set(CALLSIM_SC_CPLUSPLUS ${standard} CACHE STRING "The C++ standard of the SystemC library")
      break()
    endif()
  endforeach()
  if(NOT CALLSIM_SC_CPLUSPLUS)
    message(FATAL_ERROR "SystemC was found, but links with no C++ standard from 11 to 20.")
  endif()
endif()

target_link_libraries(callsim::systemc INTERFACE ${systemc_library} Threads::Threads)
# SystemC 2.3 needs SC_HAS_PROCESS, and SystemC 3 warns of it unless it is allowed.
target_compile_definitions(callsim::systemc INTERFACE SC_CPLUSPLUS=${CALLSIM_SC_CPLUSPLUS}
                           SC_INCLUDE_DYNAMIC_PROCESSES SC_ALLOW_DEPRECATED_IEEE_API=)
