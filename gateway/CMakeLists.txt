usher_library(gateway usher_schemas Boost::headers)
target_link_libraries(usher_gateway PRIVATE OpenSSL::Crypto)
