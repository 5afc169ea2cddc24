callsim_tests(image SOURCES formats_test.cpp USES callsim::toolchain_image)
