usher_library(gateway usher_schemas Boost::headers)
