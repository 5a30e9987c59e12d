usher_library(laws usher_schemas)

usher_test(laws usher_laws)
