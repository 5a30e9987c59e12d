file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(usher_engine STATIC ${sources})
target_link_libraries(usher_engine PUBLIC usher_schemas Boost::headers PRIVATE PkgConfig::xxhash)
