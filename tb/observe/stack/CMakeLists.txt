callsim_library(observe/stack
  SOURCES code_path.cpp frame_map.cpp pushdown.cpp stack_reader.cpp stack_view.cpp
          pdp11.cpp s360.cpp samson.cpp x86.cpp
  USES callsim::observe PRIVATE_USES Zydis::Zydis)
