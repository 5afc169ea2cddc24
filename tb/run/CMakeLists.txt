include(Embed)
callsim_embed(callsim_embedded_firmware ${PROJECT_SOURCE_DIR}/firmware programs/* runtime/* *.toml)

callsim_library(run
  SOURCES configuration.cpp examples.cpp program.cpp recordings.cpp shell.cpp simulation.cpp statistics.cpp
          toml_file.cpp
          procedure_names.cpp profile_table.cpp stack_watch.cpp
  USES callsim::observe_stack nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
  PRIVATE_USES callsim::loaders callsim_embedded_firmware)
