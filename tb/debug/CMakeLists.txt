callsim_library(debug SOURCES command_loop.cpp gdb_connection.cpp gdb_stub.cpp session.cpp wave_control.cpp
                USES callsim::run)
