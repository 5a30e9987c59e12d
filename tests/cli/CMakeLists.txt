usher_test(cli usher_cli usher_test_support)
add_dependencies(cli_test usher)
