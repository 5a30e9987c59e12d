usher_library(client usher_schemas)
