include(${PROJECT_SOURCE_DIR}/cmake/currencies.cmake)
usher_library(base fmt::fmt Threads::Threads)
target_link_libraries(usher_base PRIVATE OpenSSL::SSL ${CCTZ_LIBRARY} PkgConfig::utf8proc)
