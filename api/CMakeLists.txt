usher_library(api usher_client Boost::json ${CCTZ_LIBRARY} ${CSV_LIBRARY} PkgConfig::utf8proc)
file(GLOB topics CONFIGURE_DEPENDS plans/*.cpp reports/*.cpp slots/*.cpp)
target_sources(usher_api PRIVATE ${topics})
