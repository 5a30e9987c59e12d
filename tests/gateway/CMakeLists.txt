usher_test(gateway usher_gateway)
