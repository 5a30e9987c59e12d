usher_test(bench usher_bench usher_engine)
target_compile_definitions(bench_test PRIVATE USHER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
