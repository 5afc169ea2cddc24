# callsim_add_regressions(<manifest> [PREFIX <text>] [PROGRAM <target>] [OPTIONS <option>...])
#
# Makes each test of a manifest a CTest test, with its tags as labels. See docs/regress.md.

# The manifest is read when CTest starts, so the program need not exist before the build, and an
# edit needs no new configuration.
function(callsim_add_regressions manifest)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "PREFIX;PROGRAM" "OPTIONS")
  if(DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "callsim_add_regressions does not know: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT ARG_PROGRAM)
    set(ARG_PROGRAM callsim::callsim)
  endif()
  get_filename_component(manifest "${manifest}" ABSOLUTE)
  string(SHA1 id "${manifest};${ARG_PREFIX}")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/callsim-regressions-${id}")
  file(GENERATE OUTPUT "${script}-$<CONFIG>.cmake" CONTENT "
include([==[${CMAKE_CURRENT_FUNCTION_LIST_FILE}]==])
callsim_list_regressions([==[$<TARGET_FILE:${ARG_PROGRAM}>]==] [==[${manifest}]==]
                         [==[${ARG_PREFIX}]==] [==[${ARG_OPTIONS}]==])
")
  get_property(has_several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configuration "${CMAKE_BUILD_TYPE}")
  if(has_several)
    set(configuration "\${CTEST_CONFIGURATION_TYPE}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}-${configuration}.cmake")
endfunction()

# These two run in CTest.

function(callsim_list_regressions program manifest prefix options)
  execute_process(COMMAND "${program}" regress "${manifest}" --list-for-ctest ${options}
                  OUTPUT_VARIABLE calls RESULT_VARIABLE status ERROR_QUIET)
  if(status EQUAL 0)
    cmake_language(EVAL CODE "${calls}")
  else()
    # A test that fails, and shows why.
    add_test("${prefix}${manifest}" "${program}" regress "${manifest}" --list ${options})
  endif()
endfunction()

function(callsim_regression name seconds)
  add_test("${prefix}${name}" "${program}" regress "${manifest}" --name "${name}" ${options})
  # callsim keeps the test's own limit, and may run it once more for a waveform.
  math(EXPR seconds "2 * ${seconds} + 60")
  set_tests_properties("${prefix}${name}" PROPERTIES TIMEOUT ${seconds} LABELS "${ARGN}")
endfunction()
