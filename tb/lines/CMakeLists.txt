callsim_library(lines SOURCES callgrind.cpp line_profile.cpp line_reports.cpp source_texts.cpp
                USES callsim::ledger callsim::observe nlohmann_json::nlohmann_json)
# Its headers are not for users, so they are not installed.
set_property(TARGET callsim_lines PROPERTY CALLSIM_HEADER_PATH)
