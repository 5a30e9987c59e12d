usher_test(server usher_server usher_test_support)
add_dependencies(server_test usher)
