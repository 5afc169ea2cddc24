callsim_library(memory
  SOURCES cache.cpp dma.cpp dram.cpp local_port.cpp memory.cpp memory_system.cpp tag_store.cpp
          write_buffer.cpp
  USES callsim::bus
  PRIVATE_USES fmt::fmt)
