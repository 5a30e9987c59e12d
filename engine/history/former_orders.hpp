// Orders that have left memory, of which the ledger has a packed copy beside their money.
#pragma once

#include <optional>
#include <vector>

#include "engine/state.hpp"

namespace usher::engine {

// What finding a former order costs a page.
inline constexpr std::size_t kWorkOfUnpacking = 8;

// An order in memory, or a former one. It is good until the next decision.
class KnownOrder {
 public:
  KnownOrder(const State& state, const StoredOrder& live)
      : live_(&live), buyer_(state.orders.buyer_of(live)) {}
  KnownOrder(StoredOrder former, const Name& buyer) : former_(std::move(former)), buyer_(buyer) {}

  const StoredOrder& order() const { return live_ != nullptr ? *live_ : former_; }
  const Name& buyer() const { return buyer_; }
  bool is_former() const { return live_ == nullptr; }

 private:
  const StoredOrder* live_ = nullptr;
  StoredOrder former_;
  Name buyer_;
};

// The latest order with that id among those made by that decision, since an id may be used again.
std::optional<KnownOrder> find_known_order(const State& state, const OrderId& id,
                                           Sequence made_by = UINT64_MAX);

// The order whose payment it goes back to, or else the one that it is of.
std::optional<KnownOrder> find_payer(const State& state, const StoredRefund& refund);

// Call it before the order leaves memory. An archived order's own payment gets a copy anyway, so
// this is for the refunds that are due to other payments.
void keep_if_owed(State& state, const OrderId& id);

}  // namespace usher::engine
