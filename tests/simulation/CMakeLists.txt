add_library(usher_simulation STATIC consumer.cpp customer.cpp process.cpp referee.cpp simulation.cpp)
target_link_libraries(usher_simulation PUBLIC usher_server usher_model usher_test_support)

add_executable(simulate main.cpp)
target_link_libraries(simulate PRIVATE usher_simulation)

usher_test(simulation usher_simulation)
