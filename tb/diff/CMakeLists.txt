callsim_library(diff SOURCES difference.cpp difference_page.cpp difference_table.cpp saved_run.cpp
                USES nlohmann_json::nlohmann_json PRIVATE_USES callsim::lines callsim::report)
# Its headers are not for users, so they are not installed.
set_property(TARGET callsim_diff PROPERTY CALLSIM_HEADER_PATH)
