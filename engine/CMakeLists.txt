# What a sale passes through is one unit, so that it can be inlined across files and optimised with
# a profile: see cmake/profile.cmake.
file(GLOB hot CONFIGURE_DEPENDS containers/*.cpp fairness/*.cpp orders/*.cpp picker/*.cpp
  queues/*.cpp visits/visits.cpp engine.cpp secret.cpp memory/*.cpp closing/closing.cpp
  history/remembering.cpp
  payments/ledger.cpp payments/payment_decisions.cpp payments/payments_by_time.cpp
  payments/funds.cpp payments/sales.cpp pricing/order_price.cpp records/decision.cpp
  vouchers/redeeming.cpp waitlists/waitlists.cpp
  requests/prefetcher.cpp requests/refusals.cpp plans/seating.cpp showings/sale_window.cpp
  showings/stock.cpp)
file(GLOB_RECURSE rest CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM rest ${hot})

add_library(usher_engine_rest OBJECT ${rest})
target_link_libraries(usher_engine_rest PRIVATE usher_base)
target_precompile_headers(usher_engine_rest REUSE_FROM usher_headers)

add_library(usher_engine STATIC ${hot} $<TARGET_OBJECTS:usher_engine_rest>)
target_precompile_headers(usher_engine REUSE_FROM usher_headers)
target_link_libraries(usher_engine PUBLIC usher_schemas Boost::headers
  PRIVATE OpenSSL::Crypto PkgConfig::xxhash)
