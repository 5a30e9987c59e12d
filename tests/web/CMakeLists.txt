include(../node/node_test.cmake)
usher_node_test(web)
add_subdirectory(routes)
add_subdirectory(standards)
