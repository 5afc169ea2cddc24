callsim_library(conform SOURCES pdp11.cpp USES callsim::run PRIVATE_USES ZLIB::ZLIB)
