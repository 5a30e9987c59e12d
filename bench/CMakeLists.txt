usher_library(bench usher_client)

if(USHER_TESTS)
  add_subdirectory(micro)
endif()
