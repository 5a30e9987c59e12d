usher_test(base usher_base)
