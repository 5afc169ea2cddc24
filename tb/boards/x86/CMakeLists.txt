callsim_library(boards/x86
  SOURCES board.cpp frames.cpp linux.cpp machine.cpp microcode.cpp phases.cpp
          linux/call.cpp linux/console.cpp linux/file_calls.cpp linux/first_stack.cpp
          linux/free_memory.cpp linux/memory_calls.cpp linux/open_file.cpp linux/path_calls.cpp
          linux/process.cpp linux/process_calls.cpp linux/root_folder.cpp linux/time_calls.cpp
  USES callsim::boards callsim::cpu_x86
  PRIVATE_USES callsim::loaders callsim::observe_stack callsim::run callsim::toolchain_gcc
               callsim::toolchain_nasm callsim::toolchain_pascal_x86 Zydis::Zydis)
