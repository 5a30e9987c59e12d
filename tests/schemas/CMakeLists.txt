usher_test(schemas usher_schemas)

add_test(NAME schemas.generator
  COMMAND ${PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_generator.py)
set_tests_properties(schemas.generator PROPERTIES LABELS python)
