// Whose money an order holds. Nearly always that is its one payment's. An exchange or a transfer
// passes money on, and each part of it still goes back to the payment that brought it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/orders/order.hpp"
#include "engine/types.hpp"

namespace usher::engine {

// All are zero for an order that is not paid.
struct Balance {
  Amount paid;
  Amount refunded;
  Amount passed_on;

  Amount left() const { return paid - refunded - passed_on; }
};
Balance balance_of(const State& state, const StoredOrder& order);

// Oldest first.
std::vector<Fund> funds_of(const State& state, const StoredOrder& order);

struct MoneyPart {
  std::string payment;
  Amount amount;
};
BOOST_DESCRIBE_STRUCT(MoneyPart, (), (payment, amount))

// Takes the amount, which they must cover, out of the funds. The newest goes first, since providers
// refund only for so long.
std::vector<MoneyPart> draw_from(std::vector<Fund>& funds, Amount amount);

// The rest is for apply() and snapshot loading.

// Notes that money has left the order, in the way that `as` names.
Result<void> charge_fund(const State& state, StoredOrder& order, const MoneyPart& part,
                         Amount Fund::* as);
// Gives an order the money of others' payments, newest first as draw_from() gave it.
Result<void> receive_funds(State& state, StoredOrder& order, std::span<const MoneyPart> parts);

// Others' payments stay in memory for as long as an order holds money of theirs.
Result<void> hold_funds(State& state, const StoredOrder& order);
void release_funds(State& state, const StoredOrder& order, Instant at);

}  // namespace usher::engine
