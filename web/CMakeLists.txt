usher_library(web usher_payments Boost::context PkgConfig::qrcodegen PkgConfig::xxhash ZLIB::ZLIB)

# The pages' libraries are the `dependencies` of package.json, and are served under /vendor/.
set(vendor_folder ${CMAKE_CURRENT_BINARY_DIR}/node_modules)
set(vendor_files
  jsqr/dist/jsQR.js
  lit-html/lit-html.js lit-html/directive.js lit-html/directive-helpers.js
  lit-html/directives/keyed.js lit-html/directives/live.js lit-html/directives/repeat.js)
set(npm_files package.json package-lock.json)
list(TRANSFORM npm_files PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(OUTPUT node_modules/.package-lock.json
  COMMAND ${CMAKE_COMMAND} -E copy ${npm_files} .
  COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error
  DEPENDS ${npm_files}
  VERBATIM)

set(page_folder ${CMAKE_CURRENT_SOURCE_DIR}/pages)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${page_folder} ${page_folder}/*)
list(TRANSFORM pages PREPEND ${page_folder}/ OUTPUT_VARIABLE page_files)
add_custom_command(OUTPUT embedded_pages.cpp
  COMMAND ${CMAKE_COMMAND} -DPAGE_FOLDER=${page_folder} "-DPAGES=${pages}"
    -DVENDOR_FOLDER=${vendor_folder} "-DVENDOR_FILES=${vendor_files}" -DOUTPUT=embedded_pages.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_pages.cmake
  DEPENDS embed_pages.cmake ${page_files} node_modules/.package-lock.json
  VERBATIM)
target_sources(usher_web PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_pages.cpp)
# Apart from the rest, so that an edit to a page compiles nothing else.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_pages.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

foreach(library jsqr lit-html)
  install(FILES ${vendor_folder}/${library}/LICENSE DESTINATION share/doc/usher/licenses RENAME ${library})
endforeach()
