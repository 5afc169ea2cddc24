# Debian's Selenium is for Debian's own Python, which need not be the first on PATH.
find_program(SELENIUM_PYTHON python3 HINTS /usr/bin DOC "A Python that has Selenium")
foreach(page run compare study diff every)
  add_test(NAME pages.${page} COMMAND ${SELENIUM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${page}_test.py)
  set_tests_properties(pages.${page} PROPERTIES LABELS pages SKIP_RETURN_CODE 77
                       ENVIRONMENT CALLSIM_PROGRAM=$<TARGET_FILE:callsim>)
endforeach()
