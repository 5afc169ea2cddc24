callsim_library(debug SOURCES command_loop.cpp gdb_connection.cpp gdb_stub.cpp session.cpp
                USES callsim::run)
