usher_library(failover usher_cluster usher_simulation Boost::context)
# Of the web gateway it needs only this, which is not worth building all of it for.
target_sources(usher_failover PRIVATE ${PROJECT_SOURCE_DIR}/web/tasks/fiber.cpp)

usher_test(failover usher_failover PROPERTIES COST 20)

include(../node/node_test.cmake)
usher_node_test(failover)
set_property(TEST failover.real_etcd APPEND PROPERTY LABELS cluster)
set_property(TEST failover.real_etcd APPEND PROPERTY
  ENVIRONMENT USHER_FAILOVER_TEST=$<TARGET_FILE:failover_test>)
