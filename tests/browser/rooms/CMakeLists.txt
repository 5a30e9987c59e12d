usher_node_test(browser USHER_NGINX=1)
