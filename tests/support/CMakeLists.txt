usher_library(test_support usher_client usher_persistence)
target_compile_definitions(usher_test_support
  PRIVATE USHER_EXECUTABLE="${PROJECT_BINARY_DIR}/usher"
  PUBLIC USHER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
