add_test(NAME node_modules COMMAND ${PROJECT_SOURCE_DIR}/tests/node/install-packages)
set_tests_properties(node_modules PROPERTIES FIXTURES_SETUP node_modules LABELS node)
