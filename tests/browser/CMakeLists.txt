include(../node/node_test.cmake)
# The journey goes straight to the gateway, and the tests of the folders go through nginx.
usher_node_test(browser)
add_subdirectory(shop)
add_subdirectory(staff)
add_subdirectory(rooms)
