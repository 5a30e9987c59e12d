file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(usher_cli STATIC ${sources})
target_link_libraries(usher_cli PUBLIC usher_api usher_bench usher_cluster usher_web
  PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus)

add_executable(usher main.cpp)
target_link_libraries(usher PRIVATE usher_cli)
set_target_properties(usher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(USHER_JEMALLOC)
  target_link_libraries(usher PRIVATE PkgConfig::jemalloc)
endif()
