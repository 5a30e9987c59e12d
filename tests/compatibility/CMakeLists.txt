usher_library(compatibility usher_server usher_fuzz_targets ${FLATBUFFERS_LIBRARY})
usher_compile_as_test(usher_compatibility)

# Under the sanitizers, a crash at each step of a release's first start takes minutes.
usher_test(compatibility usher_compatibility PROPERTIES TIMEOUT 1200)
add_dependencies(compatibility_test usher)

include(../node/node_test.cmake)
usher_node_test(compatibility)
