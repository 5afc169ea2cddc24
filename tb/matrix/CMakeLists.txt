callsim_library(matrix SOURCES matrix.cpp USES callsim::run)
