# The examples are built as their users build them, against an installed copy; these targets only
# lint them.
set(sources extension/own_bench.cpp extension/own_device.cpp extension/own_policy.cpp
            machine/assembler.cpp machine/main.cpp
            platform/clocked.cpp platform/four_phase.cpp platform/two_processors.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/examples/)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_library(example_${name} OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(example_${name} PRIVATE callsim::cli callsim::regstack callsim::run
                        callsim::toolchain_pdp11 callsim::toolchain_s360)
  cmake_path(RELATIVE_PATH source)
  callsim_check_sources(example_${name} ${source})
endforeach()

callsim_package_test(examples.extension ${CMAKE_CURRENT_SOURCE_DIR}/extension_test.sh)
callsim_package_test(examples.machine ${CMAKE_CURRENT_SOURCE_DIR}/machine_test.sh)
callsim_package_test(examples.platform ${CMAKE_CURRENT_SOURCE_DIR}/platform_test.sh)
