usher_test(cli usher_cli usher_test_support)
target_sources(cli_test PRIVATE ../persistence/shop.cpp)
add_dependencies(cli_test usher)
