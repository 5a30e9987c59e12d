usher_test(engine usher_engine)
target_sources(engine_test PRIVATE box_office.cpp)
target_compile_definitions(engine_test PRIVATE USHER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
