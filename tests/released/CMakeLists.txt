callsim_tests(released SOURCES released_test.cpp
              USES nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
target_compile_definitions(test_released PRIVATE CALLSIM_PROGRAM="$<TARGET_FILE:callsim>")
add_dependencies(test_released callsim)

# These cases are hidden from discovery, since they need the installation.
callsim_package_test(released.extension test_released [extension])
callsim_package_test(released.headers test_released [headers])
