include(GoogleTest)

usher_precompile(usher_test_headers <gmock/gmock.h> <gtest/gtest.h> <filesystem> <fstream>)
target_link_libraries(usher_test_headers PRIVATE GTest::gmock)
target_compile_options(usher_test_headers PRIVATE -O0)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
