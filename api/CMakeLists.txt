usher_library(api usher_client Boost::json ${CCTZ_LIBRARY} ${CSV_LIBRARY} PkgConfig::utf8proc)
file(GLOB readers CONFIGURE_DEPENDS plans/*.cpp)
target_sources(usher_api PRIVATE ${readers})
