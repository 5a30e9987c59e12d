usher_test(bench usher_bench usher_engine usher_test_support)
add_dependencies(bench_test usher)
