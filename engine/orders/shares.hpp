// What was paid for each ticket. An order's total is shared over its tickets by price, and refunds,
// cancellations, swaps and reports all go by those shares.
#pragma once

#include <algorithm>
#include <span>

#include "engine/containers/small_list.hpp"
#include "engine/orders/order_decisions.hpp"

namespace usher::engine {

// One for each of an order's tickets, in their order.
using OrderMoney = SmallList<TicketMoney, 4>;

// An order stores none of this until a swap, a refund or a late payment makes it differ from what
// its prices and total give. `refunded` is all that its payment has been refunded. It matters only
// where 0.1.0 made those refunds, which named no tickets.
OrderMoney money_of(const StoredOrder& order, Amount refunded = {});

// For apply() only.
void store_money(StoredOrder& order, const OrderMoney& money);

// For apply() only: gives an order that has lost no ticket the shares of these items. It stores
// them only if fees, a voucher or a transfer may make them differ from what its prices and total
// give.
void store_shares(StoredOrder& order, const TicketsByShowing& items);

Amount sum_of_fees(const TicketsByShowing& items);

// Shares the total of an unpaid order over its tickets. Each has its own fee, and its own
// `off_each` of a voucher: shared by price, cheap tickets would earn a discount for a dear one.
void share_by_price(OrderFacts& facts, Amount off_each = {});

inline Amount price_less(const PricedPlace& ticket, Amount off) {
  return ticket.price - std::min(ticket.price, off);
}

// Spreads refunds that named no tickets: first over those that went, up to their shares, and then
// over the others. `went` has a flag for each ticket.
void spread_refunded(Amount refunded, std::span<const bool> went, OrderMoney& money);

// The shares of the tickets that were not refunded apart.
Amount held_shares(const StoredOrder& order);

// Those, less the credit of an exchange.
Amount to_pay_of(const StoredOrder& order);

// Whether a payment of that would pay for it, as far as its state goes.
bool awaits_money(const StoredOrder& order);

}  // namespace usher::engine
