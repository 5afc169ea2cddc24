callsim_library(bus SOURCES initiator.cpp router.cpp target.cpp
                USES callsim::sim PRIVATE_USES fmt::fmt)
