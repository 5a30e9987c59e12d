usher_node_test(web)
