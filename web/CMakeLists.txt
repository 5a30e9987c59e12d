usher_library(web usher_api OpenSSL::Crypto PkgConfig::qrcodegen PkgConfig::xxhash ZLIB::ZLIB)

# A unity build joins each folder's files, which keeps Beast out of all but one.
set_target_properties(usher_web PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(folder . net payments routes webhooks)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(usher_web PRIVATE ${sources})
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()

set(page_folder ${CMAKE_CURRENT_SOURCE_DIR}/pages)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${page_folder} ${page_folder}/*)
list(TRANSFORM pages PREPEND ${page_folder}/ OUTPUT_VARIABLE page_files)
add_custom_command(OUTPUT embedded_pages.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${page_folder} "-DPAGES=${pages}" -DOUTPUT=embedded_pages.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_pages.cmake
  DEPENDS embed_pages.cmake ${page_files}
  VERBATIM)
target_sources(usher_web PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_pages.cpp)
