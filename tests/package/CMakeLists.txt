# A sanitized library would not link with a plain program.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  include(../node/node_test.cmake)
  usher_node_test(package)
  set_property(TEST package.package APPEND PROPERTY ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endif()
