callsim_library(bus SOURCES arbiter.cpp initiator.cpp protocol_checker.cpp router.cpp target.cpp
                USES callsim::sim PRIVATE_USES fmt::fmt)
