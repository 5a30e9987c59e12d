file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_library(usher_model STATIC ${sources})
target_link_libraries(usher_model PUBLIC usher_engine)

usher_test(model usher_model)
