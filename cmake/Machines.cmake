# The registry of built-in machines. docs/architecture.md says how to add one.

# callsim_machine(<folder> [<function>...])
#
# Builds the folders of that name in every layer, and registers what <folder>::machine() returns,
# or the functions named. They are declared in tb/boards/<folder>/machine.hpp.
function(callsim_machine folder)
  set(makers ${ARGN})
  if(NOT makers)
    set(makers machine)
  endif()
  list(TRANSFORM makers PREPEND ${folder}::)
  set(callsim_machine_makers ${callsim_machine_makers} ${makers} PARENT_SCOPE)
  set(callsim_machine_folders ${callsim_machine_folders} ${folder} PARENT_SCOPE)
endfunction()

# callsim_add_machine_folders(<path>...)
#
# Adds each machine's subdirectories, where it has them. NAME in a path stands for its folder.
function(callsim_add_machine_folders)
  foreach(folder IN LISTS callsim_machine_folders)
    foreach(pattern IN LISTS ARGN)
      string(REPLACE NAME ${folder} path ${pattern})
      if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${path}/CMakeLists.txt)
        add_subdirectory(${path})
      endif()
    endforeach()
  endforeach()
endfunction()

callsim_machine(pdp11)
callsim_machine(samson)
callsim_machine(s360)
callsim_machine(i8086)
callsim_machine(x86 machine_32 machine_64)
