callsim_library(observe/stack
  SOURCES code_path.cpp frame_map.cpp pushdown.cpp stack_reader.cpp stack_view.cpp
  USES callsim::observe)
