#pragma once

#include <cstdint>

#include "engine/ids.hpp"
#include "engine/orders/order_book.hpp"
#include "engine/payments/ledger.hpp"
#include "engine/plans/plan.hpp"
#include "engine/showings/showing.hpp"

namespace usher::engine {

// Everything durable. Only apply(), and loading a snapshot, may change it.
struct State {
  explicit State(std::uint64_t hash_seed)
      : showings(hash_seed), orders(hash_seed), ledger(hash_seed) {}

  Stamp last;  // of the last decision applied
  Plans plans;
  Showings showings;
  OrderBook orders;
  Ledger ledger;
  ClosingWork closing;
};

}  // namespace usher::engine
