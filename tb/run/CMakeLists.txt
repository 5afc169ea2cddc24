include(Embed)
callsim_embed(callsim_embedded_firmware ${PROJECT_SOURCE_DIR}/firmware programs/* runtime/* studies/*
              boards/* microcode/* regress.toml)

callsim_library(run
  SOURCES child.cpp configuration.cpp examples.cpp figures.cpp microcode_file.cpp
          procedure_names.cpp profile_table.cpp program.cpp recordings.cpp rerun.cpp run_report.cpp shell.cpp
          simulation.cpp stack_watch.cpp statistics.cpp toml_file.cpp trigger.cpp
          report/call_on_bus.cpp report/spill_bursts.cpp report/steps.cpp
  USES callsim::microcode callsim::observe_stack nlohmann_json::nlohmann_json
       tomlplusplus::tomlplusplus
  PRIVATE_USES callsim::core callsim::cosim callsim::lines callsim::loaders callsim::regstack
               callsim::report callsim_embedded_firmware PkgConfig::XXHASH)
