callsim_tests(spill SOURCES command_test.cpp reference_test.cpp trace_test.cpp
              USES callsim::cosim callsim::spill nlohmann_json::nlohmann_json)
target_compile_definitions(test_spill PRIVATE CALLSIM_PROGRAM="$<TARGET_FILE:callsim>")
add_dependencies(test_spill callsim)
