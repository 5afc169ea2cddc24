callsim_library(conform SOURCES cases.cpp gzip.cpp USES callsim::run PRIVATE_USES ZLIB::ZLIB)
