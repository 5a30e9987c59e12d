add_executable(generate_messages generator/main.cpp)
target_link_libraries(generate_messages PRIVATE usher_options fmt::fmt ${FLATBUFFERS_LIBRARY})

file(GLOB schemas CONFIGURE_DEPENDS *.fbs)
set(root ${CMAKE_CURRENT_SOURCE_DIR}/usher.fbs)
set(out ${USHER_GENERATED_DIR}/schemas)
file(MAKE_DIRECTORY ${out})

add_custom_command(
  OUTPUT ${out}/usher_generated.h ${out}/messages.hpp
  COMMAND ${FLATC} --cpp --scoped-enums --gen-all -o ${out} ${root}
  COMMAND generate_messages ${root} ${out}/messages.hpp
  DEPENDS ${schemas} generate_messages)
add_custom_target(usher_generated DEPENDS ${out}/usher_generated.h ${out}/messages.hpp)

usher_library(schemas usher_base)
target_compile_options(usher_schemas PRIVATE ${USHER_INLINE_MORE})
target_compile_definitions(usher_schemas PRIVATE
  "USHER_FIELDS_ATTRIBUTES=__attribute__((always_inline,flatten))")
add_dependencies(usher_schemas usher_generated)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS USHER_VERSION="${PROJECT_VERSION}")

usher_precompile(usher_headers)
