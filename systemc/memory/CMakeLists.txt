callsim_library(memory
  SOURCES cache.cpp cache_hierarchy.cpp coherence.cpp dma.cpp dram.cpp local_port.cpp memory.cpp
          memory_system.cpp private_copies.cpp snooper.cpp tag_store.cpp write_buffer.cpp
  USES callsim::bus
  PRIVATE_USES fmt::fmt)
