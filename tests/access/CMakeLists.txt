usher_test(access usher_cli usher_test_support OpenSSL::SSL)
add_dependencies(access_test usher)
