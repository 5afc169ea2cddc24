# Refuses another major version. CMake's SameMajorVersion would also refuse a range such as
# 0.1...<2, which release 0.1 accepted.

include(${CMAKE_CURRENT_LIST_DIR}/AnyNewerVersion.cmake)
if(PACKAGE_FIND_VERSION_COUNT GREATER 0 AND NOT PACKAGE_FIND_VERSION_RANGE
   AND NOT PACKAGE_VERSION MATCHES "^${PACKAGE_FIND_VERSION_MAJOR}\\.")
  set(PACKAGE_VERSION_COMPATIBLE FALSE)
endif()
