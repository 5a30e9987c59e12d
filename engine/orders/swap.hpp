// Swap: an order gives up its tickets in a showing and takes others, in one decision.
#pragma once

#include "engine/orders/order_decisions.hpp"

namespace usher::engine {

// An order's tickets in some of its showings were replaced. A place that it keeps is in both lists.
struct OrderSwapped {
  static constexpr DecisionType kType{30, "order_swapped"};
  OrderFacts order;
  // A swap changes neither of these two.
  OrderState state{};
  Instant expires_at;
  TicketsByShowing replaced;  // all that it held in those showings
  Fingerprint fingerprint{};
  Amount adjustment;  // what it adds to the order's adjustments
  MadeChange change;  // with a nil id if the request had none
  // For a lock whose fees change: all that it then has, and how much more they come to.
  std::optional<std::vector<StoredAdjustment>> fees;
  Amount added_fees;
};
USHER_DECISION(OrderSwapped, (order, state, expires_at, replaced, fingerprint, adjustment, change,
                              fees, added_fees))

// The label under which an order shows what its swaps have added to its adjustments.
inline constexpr std::string_view kSwapLabel = "swap";

// Whether the order has had this very swap, so that it changes nothing.
bool has_swapped(const StoredOrder& order, const msg::Swap& request);

// The tickets whose places `others` lacks, in the showings that both have.
TicketsByShowing tickets_apart(const TicketsByShowing& tickets, const TicketsByShowing& others);

}  // namespace usher::engine
