callsim_library(devices SOURCES character_port.cpp dl11.cpp line_clock.cpp register_block.cpp vm1_registers.cpp
                USES callsim::bus)
