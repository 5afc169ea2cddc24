# What the FST writer packs with.
add_library(callsim_fst INTERFACE)
add_library(callsim::fst ALIAS callsim_fst)
target_link_libraries(callsim_fst INTERFACE PkgConfig::LZ4 ZLIB::ZLIB)

callsim_library(observe
  SOURCES call_costs.cpp call_stack.cpp call_trace.cpp call_tree.cpp depth_history.cpp run_split.cpp
          cause_profile.cpp chrome_trace.cpp conveyor.cpp fst_writer.cpp
          output_file.cpp region.cpp save_file.cpp signal_names.cpp traces.cpp vcd_writer.cpp
          wave_recorder.cpp wave_sampler.cpp wave_writer.cpp
  USES callsim::boards fmt::fmt
  PRIVATE_USES callsim::fst callsim::ledger nlohmann_json::nlohmann_json)

add_subdirectory(stack)
