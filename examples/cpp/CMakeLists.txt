cmake_minimum_required(VERSION 3.25)
project(sell_pair LANGUAGES CXX)

find_package(usher 0.1 REQUIRED)
add_executable(sell_pair sell_pair.cpp)
target_link_libraries(sell_pair PRIVATE usher::client)
