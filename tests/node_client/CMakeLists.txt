include(../node/node_test.cmake)
usher_node_test(node_client)
