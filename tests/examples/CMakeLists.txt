# The example is built as its users build it, against an installed copy; this target only lints it.
set(sources own_bench.cpp own_device.cpp own_policy.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/examples/extension/)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_library(example_${name} OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(example_${name} PRIVATE callsim::cli callsim::regstack)
  cmake_path(RELATIVE_PATH source)
  callsim_check_sources(example_${name} ${source})
endforeach()

callsim_package_test(examples.extension ${CMAKE_CURRENT_SOURCE_DIR}/extension_test.sh)
