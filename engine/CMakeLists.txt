file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(usher_engine STATIC ${sources})
target_precompile_headers(usher_engine REUSE_FROM usher_headers)

# What a lock passes through is compiled as one unit, so that it can be inlined across files.
file(GLOB hot CONFIGURE_DEPENDS containers/*.cpp fairness/*.cpp orders/*.cpp picker/*.cpp
  queues/*.cpp visits/visits.cpp engine.cpp secret.cpp memory/*.cpp payments/ledger.cpp
  payments/payment_decisions.cpp payments/refund_draft.cpp payments/sales.cpp records/decision.cpp records/state_io.cpp
  requests/prefetcher.cpp requests/refusals.cpp plans/seating.cpp showings/sale_window.cpp
  showings/stock.cpp)
set_target_properties(usher_engine PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP cold)
set_source_files_properties(${hot} PROPERTIES UNITY_GROUP hot)

set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/usher_engine.dir/Unity/unity_hot_cxx.cxx
  PROPERTIES COMPILE_OPTIONS "${USHER_INLINE_MORE}")
target_link_libraries(usher_engine PUBLIC usher_schemas Boost::headers
  PRIVATE OpenSSL::Crypto PkgConfig::xxhash)
