# The tests that use callsim as other projects do. They share one installation.

add_test(NAME package.install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${CMAKE_COMMAND}
                                      ${PROJECT_BINARY_DIR} ${PROJECT_BINARY_DIR}/tests/installed)
set_tests_properties(package.install PROPERTIES FIXTURES_SETUP installed LABELS package)

# callsim_package_test(<label>.<name> <command>...)
#
# Adds a test that needs the installation; a script starts by sourcing user.sh. The environment
# makes CMake choose this build's tools. The folders are the same on each run, for ccache.
function(callsim_package_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  list(JOIN CMAKE_PREFIX_PATH ":" prefixes)
  set(environment
      CALLSIM_INSTALLED=${PROJECT_BINARY_DIR}/tests/installed
      CALLSIM_WORK=${PROJECT_BINARY_DIR}/tests/work/${name}
      CMAKE=${CMAKE_COMMAND} CMAKE_GENERATOR=${CMAKE_GENERATOR}
      CMAKE_PREFIX_PATH=${prefixes}:$ENV{CMAKE_PREFIX_PATH}
      CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
      CXX=${CMAKE_CXX_COMPILER} CXXFLAGS=${CMAKE_CXX_FLAGS})
  string(REGEX MATCH "^[^.]+" label ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" FIXTURES_REQUIRED installed
                       SKIP_RETURN_CODE 77 LABELS ${label})
endfunction()

foreach(name headers licences regressions rtl version)
  callsim_package_test(package.${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh)
endforeach()
