usher_library(server usher_engine usher_persistence usher_gateway)
target_link_libraries(usher_server PRIVATE spdlog::spdlog)
