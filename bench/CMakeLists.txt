usher_library(bench usher_client Boost::json)

# Only an optimised build gives figures that mean anything.
if(USHER_TESTS AND CMAKE_BUILD_TYPE STREQUAL "Release")
  add_subdirectory(micro)
endif()
