include_guard(GLOBAL)

# usher_node_test(NAME [VARIABLE=VALUE...]) makes a test, labelled NAME and node, of each
# *.test.js file in the current folder, with those variables in its environment.
# A folder gets this function with include(../node/node_test.cmake).
function(usher_node_test name)
  file(GLOB files CONFIGURE_DEPENDS *.test.js)
  set(environment USHER_EXECUTABLE=$<TARGET_FILE:usher> ${ARGN})
  foreach(file ${files})
    cmake_path(GET file STEM stem)
    add_test(NAME ${name}.${stem} COMMAND node --test ${file}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name}.${stem} PROPERTIES
      LABELS "${name};node"
      COST 20
      FIXTURES_REQUIRED node_modules
      ENVIRONMENT "${environment}")
  endforeach()
endfunction()
