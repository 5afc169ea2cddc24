callsim_library(conform SOURCES cases.cpp gzip.cpp i8086.cpp i8086_rig.cpp pdp11.cpp
                USES callsim::run PRIVATE_USES ZLIB::ZLIB)
