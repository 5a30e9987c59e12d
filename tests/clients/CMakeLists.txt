# The load is the baseline of scripts/bench-clients, so it alone is optimised.
add_library(cpp_adapter_load OBJECT cpp/load.cpp)
target_link_libraries(cpp_adapter_load PUBLIC usher_client)
target_precompile_headers(cpp_adapter_load REUSE_FROM usher_headers)

add_executable(cpp_adapter cpp/main.cpp)
target_link_libraries(cpp_adapter PRIVATE cpp_adapter_load Boost::json GTest::gmock)
usher_compile_as_test(cpp_adapter)

include(../node/node_test.cmake)
usher_node_test(clients)
set_property(TEST clients.suite APPEND PROPERTY
  ENVIRONMENT USHER_CPP_ADAPTER=$<TARGET_FILE:cpp_adapter>)
add_subdirectory(java)
