# callsim_embed(<target> <root> <pattern>...)
#
# Makes a library that holds the files that match, by their paths from the root, as
#   std::map<std::string_view, std::string_view> <target>();

if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(file IN LISTS FILES)
    file(READ ${ROOT}/${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "{\"${file}\", \"${bytes}\"sv},\n")
  endforeach()
  file(WRITE ${NAME}.cpp "#include <map>\n#include <string_view>\nusing namespace std::literals;\n"
       "std::map<std::string_view, std::string_view> ${NAME}() { return {\n${entries}}; }\n")
  return()
endif()

function(callsim_embed target root)
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${patterns})
  list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE paths)
  add_custom_command(OUTPUT ${target}.cpp DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DNAME=${target} -DROOT=${root} "-DFILES=${files}"
                             -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  add_library(${target} STATIC ${target}.cpp)
endfunction()
