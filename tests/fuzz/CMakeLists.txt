callsim_library(fuzz SOURCES targets.cpp
  USES callsim::run
  PRIVATE_USES callsim::conform callsim::debug callsim::diff callsim::regress callsim::spill callsim::study
               callsim::toolchain_masm)
callsim_tests(fuzz SOURCES targets_test.cpp USES callsim::fuzz)

# It links only with Clang; see ./dev fuzz.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE callsim::fuzz)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
callsim_check_sources(fuzzer fuzzer.cpp)
