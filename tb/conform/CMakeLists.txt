callsim_library(conform SOURCES gzip.cpp pdp11.cpp USES callsim::run PRIVATE_USES ZLIB::ZLIB)
