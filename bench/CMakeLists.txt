usher_library(bench usher_client)

if(USHER_TESTS AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/micro/CMakeLists.txt)
  add_subdirectory(micro)
endif()
