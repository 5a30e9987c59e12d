usher_library(compatibility usher_server usher_fuzz_targets ${FLATBUFFERS_LIBRARY})
usher_compile_as_test(usher_compatibility)

usher_test(compatibility usher_compatibility)
add_dependencies(compatibility_test usher)

include(../node/node_test.cmake)
usher_node_test(compatibility)
