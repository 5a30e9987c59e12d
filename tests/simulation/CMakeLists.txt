usher_library(simulation usher_server usher_laws usher_model usher_test_support)

add_executable(simulate main.cpp)
target_link_libraries(simulate PRIVATE usher_failover usher_simulation)
usher_compile_as_test(simulate)

# The longest tests start first. Each takes three of the four jobs, and so has a core to itself.
# Under the sanitizers a seed takes about 7 s, and meeting every kind of fault can take 100 seeds.
usher_test(simulation usher_simulation PROPERTIES COST 100 PROCESSORS 3 TIMEOUT 1200)
