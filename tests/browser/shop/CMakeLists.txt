usher_node_test(browser)
