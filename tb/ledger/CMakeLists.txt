callsim_library(ledger SOURCES ledger.cpp USES callsim::sim)
# Its headers are not for users, so they are not installed.
set_property(TARGET callsim_ledger PROPERTY CALLSIM_HEADER_PATH)
