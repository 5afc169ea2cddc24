callsim_library(boards
  SOURCES board.cpp machines.cpp memory_settings.cpp pascal.cpp peer.cpp teletype.cpp
  USES callsim::devices callsim::memory callsim::toolchain_image callsim::toolchain_pascal
  PRIVATE_USES fmt::fmt)

set(includes "")
foreach(folder IN LISTS callsim_machine_folders)
  string(APPEND includes "#include \"callsim/boards/${folder}/machine.hpp\"\n")
  target_link_libraries(callsim_boards PUBLIC callsim::boards_${folder})
endforeach()
list(JOIN callsim_machine_makers "(), " calls)
file(CONFIGURE OUTPUT built_in_machines.cpp @ONLY CONTENT
     "@includes@namespace callsim { std::vector<Machine> built_in_machines() { return {@calls@()}; } }\n")
target_sources(callsim_boards PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in_machines.cpp)

# A machine is a plug-in: it may use the libraries that use this registry, so the linker has to go
# round them several times.
set_target_properties(callsim_boards PROPERTIES LINK_INTERFACE_MULTIPLICITY 4)
callsim_add_machine_folders(NAME)
