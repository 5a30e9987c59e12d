usher_library(test_support usher_client)
target_compile_definitions(usher_test_support
  PRIVATE USHER_EXECUTABLE="${PROJECT_BINARY_DIR}/usher"
  PUBLIC USHER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
