usher_test(schemas usher_schemas)
