# Profile-guided optimisation of the path of a request. The build compiles the libraries below once
# with counters, runs bench/training against those copies, and then compiles them for real with the
# counts. So the profile is never out of date, and the same sources always give the same one.
find_program(LLVM_PROFDATA NAMES llvm-profdata-19 REQUIRED)

set(folder ${PROJECT_BINARY_DIR}/profile)
set(profile ${folder}/usher.profdata)
# A function in an anonymous namespace is known by its file's name, without the folder.
set(same_names -mllvm=-static-func-full-module-prefix=false)
# The counters must be placed as at -O2, but the work that follows would only be thrown away.
set(quickly -mllvm=-inline-threshold=0 -mllvm=-inlinehint-threshold=0 -mllvm=-fast-isel
  -mllvm=-optimize-regalloc=false -fno-vectorize -fno-slp-vectorize -fno-unroll-loops)

add_executable(training ${PROJECT_SOURCE_DIR}/bench/training/main.cpp)
target_compile_options(training PRIVATE -O0)
add_dependencies(training usher_generated)
set_target_properties(training PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
target_link_options(training PRIVATE -fprofile-generate)
target_link_libraries(training PRIVATE usher_base OpenSSL::Crypto)

foreach(library usher_engine usher_schemas)
  get_target_property(sources ${library} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  add_library(${library}_counted OBJECT ${sources})
  target_link_libraries(${library}_counted PRIVATE usher_base)
  target_compile_definitions(${library}_counted PRIVATE USHER_VERSION="${PROJECT_VERSION}")
  target_compile_options(${library}_counted PRIVATE -fprofile-generate ${same_names} ${quickly})
  add_dependencies(${library}_counted usher_generated)
  target_sources(training PRIVATE $<TARGET_OBJECTS:${library}_counted>)

  # What the training never runs is rare, but must not be made slow for the sake of size.
  target_compile_options(${library} PRIVATE -fprofile-use=${profile} ${same_names} -mllvm=-pgso=false)
  # Only this one file waits for the profile, and not all that uses the library.
  get_target_property(built_in ${library} BINARY_DIR)
  set_source_files_properties(${built_in}/CMakeFiles/${library}.dir/Unity/unity_0_cxx.cxx
    TARGET_DIRECTORY ${library} PROPERTIES OBJECT_DEPENDS ${profile})
endforeach()
# Last, so that the linker takes the copy with counters of a function that both have.
target_sources(training PRIVATE $<TARGET_OBJECTS:usher_engine_rest>)

add_custom_command(OUTPUT ${profile}
  COMMAND ${CMAKE_COMMAND} -E env LLVM_PROFILE_FILE=counts.profraw $<TARGET_FILE:training>
  COMMAND ${LLVM_PROFDATA} merge -o fresh.profdata counts.profraw
  COMMAND ${CMAKE_COMMAND} -E copy_if_different fresh.profdata ${profile}
  WORKING_DIRECTORY ${folder}
  DEPENDS training)
add_custom_target(usher_profile DEPENDS ${profile})
