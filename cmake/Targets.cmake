# The kinds of target that the project is made of.

# The installed program must still find a library that lies outside the system's folders.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Left-over units of renamed targets would otherwise be linted for ever.
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/lint)

# Turns on the warnings, and joins the target's sources into one unit, for the compiler and for
# clang-tidy: most of their time goes into the SystemC headers. Names in anonymous namespaces must
# therefore differ within a target.
function(callsim_check_sources target)
  if(NOT CALLSIM_SPLIT OR NOT target MATCHES "${CALLSIM_SPLIT}")
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                         -Wno-sign-conversion $<$<BOOL:${CALLSIM_WERROR}>:-Werror>)
  set(unit "")
  foreach(source IN LISTS ARGN)
    string(APPEND unit "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
  endforeach()
  set(path ${PROJECT_BINARY_DIR}/lint/${target}.cpp)
  file(WRITE ${path} "${unit}")
  add_library(${target}_lint OBJECT EXCLUDE_FROM_ALL ${path})
  target_include_directories(${target}_lint PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target}_lint PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  target_link_libraries(${target}_lint PRIVATE $<TARGET_PROPERTY:${target},LINK_LIBRARIES>)
endfunction()

# callsim_library(<path> SOURCES ... [USES ...] [PRIVATE_USES ...])
#
# Makes callsim::<path, with _ for />, whose headers are included as "callsim/<path>/...". Each
# library has an include root of its own, so a header of a library that is not used is not found.
function(callsim_library path)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES;PRIVATE_USES" ${ARGN})
  string(REPLACE "/" "_" name ${path})
  set(target callsim_${name})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/callsim/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/callsim/${path} SYMBOLIC)

  add_library(${target} STATIC ${ARG_SOURCES})
  add_library(callsim::${name} ALIAS ${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_link_libraries(${target} PUBLIC ${ARG_USES} PRIVATE ${ARG_PRIVATE_USES})
  callsim_check_sources(${target} ${ARG_SOURCES})
endfunction()

# callsim_tests(<name> SOURCES ... USES ...)
#
# Makes the Catch2 program test_<name>; CTest runs each of its cases in a process of its own.
function(callsim_tests name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  set(target test_${name})
  add_executable(${target} ${ARG_SOURCES})
  target_link_libraries(${target} PRIVATE callsim::testing ${ARG_USES})
  # Tests spend their time in the libraries; optimising them would double the build.
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  callsim_check_sources(${target} ${ARG_SOURCES})
  # A name that matches no case must fail, as it does unasked in Catch2 3.
  set(strict "")
  if(Catch2_VERSION_MAJOR EQUAL 2)
    set(strict EXTRA_ARGS --warn NoTests)
  endif()
  catch_discover_tests(${target} TEST_PREFIX "${name}." ${strict}
                       PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT ${CALLSIM_TEST_SECONDS} LABELS ${name}
                                  ENVIRONMENT CALLSIM_CACHE=${PROJECT_BINARY_DIR}/tests/cache)
endfunction()
