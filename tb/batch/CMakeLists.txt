callsim_library(batch SOURCES progress_bar.cpp slurm.cpp PRIVATE_USES callsim::run)
