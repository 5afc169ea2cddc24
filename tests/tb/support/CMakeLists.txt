callsim_library(testing_runs SOURCES runs.cpp wave_file.cpp USES callsim::run callsim::testing
                PRIVATE_USES callsim::fst)
target_compile_options(callsim_testing_runs PRIVATE -O0)
