callsim_library(cli
  SOURCES benchmark.cpp build.cpp command_line.cpp compare.cpp conform.cpp debug.cpp diff.cpp
          host_terminal.cpp listings.cpp microcode.cpp regress.cpp regress_jobs.cpp
          report_rerun.cpp run.cpp signals.cpp spill.cpp suite_speeds.cpp sweep.cpp timing.cpp
          triggered_wave.cpp verify.cpp
  USES callsim::batch callsim::conform callsim::regress callsim::run
  PRIVATE_USES callsim::debug callsim::diff callsim::loaders callsim::report callsim::study
               callsim::spill callsim::verify CLI11::CLI11)
target_compile_definitions(callsim_cli PRIVATE CALLSIM_VERSION="${PROJECT_VERSION}")
# The option parser is slow to optimise. At -O0 the linker would give its unoptimised copies of the
# standard templates to every other file.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(callsim main.cpp)
target_link_libraries(callsim PRIVATE callsim::cli)
callsim_check_sources(callsim main.cpp)
