usher_library(cluster usher_server usher_client)
target_link_libraries(usher_cluster PRIVATE ${GRPC_LIBRARY} ${GPR_LIBRARY})
