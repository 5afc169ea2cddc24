callsim_library(testing_runs SOURCES runs.cpp wave_file.cpp USES callsim::run callsim::testing)
target_compile_options(callsim_testing_runs PRIVATE -O0)
