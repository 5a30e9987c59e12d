include(../node/node_test.cmake)
usher_node_test(manual)
