usher_test(api usher_api usher_test_support PkgConfig::zip)
