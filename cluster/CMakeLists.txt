usher_library(cluster usher_server usher_client)
file(GLOB etcd CONFIGURE_DEPENDS etcd/*.cpp)
target_sources(usher_cluster PRIVATE ${etcd})
target_link_libraries(usher_cluster PRIVATE ${GRPC_LIBRARY} ${GPR_LIBRARY})
