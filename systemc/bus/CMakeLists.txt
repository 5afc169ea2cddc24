callsim_library(bus SOURCES arbiter.cpp bridge.cpp initiator.cpp protocol_checker.cpp router.cpp target.cpp
                transfer_probes.cpp
                USES callsim::sim PRIVATE_USES fmt::fmt)
