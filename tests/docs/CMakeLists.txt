file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page README.md ${pages})
  add_test(NAME docs.${page} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/page_test.sh
                                     $<TARGET_FILE:callsim> ${PROJECT_SOURCE_DIR}/${page})
  set_tests_properties(docs.${page} PROPERTIES LABELS docs)
endforeach()

add_test(NAME docs.results COMMAND ${PROJECT_SOURCE_DIR}/tb/publish/publish.py check $<TARGET_FILE:callsim>)
set_tests_properties(docs.results PROPERTIES LABELS docs)
