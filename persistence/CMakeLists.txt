usher_library(persistence usher_base usher_engine PkgConfig::xxhash)
