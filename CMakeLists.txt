cmake_minimum_required(VERSION 3.25)
project(usher VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(USHER_JEMALLOC "Link the executable with jemalloc, which sanitizers cannot run" OFF)
option(USHER_PROFILE "Optimise the path of a request with a profile; needs Clang, Ninja and a unity build" OFF)
option(USHER_FUZZ "Build the fuzzer, and record coverage in the libraries that it tests" OFF)
option(USHER_HEADER_CODE "Compile the precompiled headers' functions once; needs Clang and LLD" OFF)
option(USHER_TESTS "Build the tests and the microbenchmarks" ON)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

foreach(folder base schemas engine persistence gateway server client/cpp cluster api webhooks providers payments web stand_ins bench cli packaging)
  add_subdirectory(${folder})
endforeach()

if(USHER_PROFILE)
  include(cmake/profile.cmake)
endif()

if(USHER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
