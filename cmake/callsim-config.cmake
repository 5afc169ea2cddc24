if(NOT TARGET callsim::sim)
  include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
endif()
