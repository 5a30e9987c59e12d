usher_node_test(java)
