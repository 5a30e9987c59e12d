usher_test(engine usher_engine)
target_sources(engine_test PRIVATE box_office.cpp)
