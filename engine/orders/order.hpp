// An order: one buyer's claim, from the first lock to its end.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <boost/describe/class.hpp>

#include "base/money.hpp"
#include "engine/containers/compact_array.hpp"
#include "engine/containers/list.hpp"
#include "engine/ids.hpp"
#include "engine/showings/showing.hpp"

namespace usher::engine {

using msg::OrderState;

// The only ways in which an order's state changes.
inline constexpr std::array<std::pair<OrderState, OrderState>, 10> kOrderArrows{{
    {OrderState::locked, OrderState::awaiting_payment},
    {OrderState::locked, OrderState::sold},
    {OrderState::locked, OrderState::released},
    {OrderState::locked, OrderState::expired},
    {OrderState::awaiting_payment, OrderState::sold},
    {OrderState::awaiting_payment, OrderState::released},
    {OrderState::awaiting_payment, OrderState::expired},
    {OrderState::expired, OrderState::sold},
    {OrderState::sold, OrderState::refunded},
    {OrderState::sold, OrderState::cancelled},
}};

constexpr bool can_move(OrderState from, OrderState to) {
  return std::ranges::find(kOrderArrows, std::pair(from, to)) != kOrderArrows.end();
}

constexpr bool is_unpaid(OrderState state) {
  return state == OrderState::locked || state == OrderState::awaiting_payment;
}

// It ended without ever being sold, and will be forgotten.
constexpr bool is_abandoned(OrderState state) {
  return state == OrderState::released || state == OrderState::expired;
}

// The state in which an order keeps its places.
constexpr SeatState occupancy_of(OrderState state) {
  if (is_unpaid(state)) return SeatState::locked;
  return state == OrderState::sold ? SeatState::sold : SeatState::free;
}

// An order's share in one showing.
struct Part {
  ShowingHandle showing;
  Links<Order> links;  // in Showing::orders
};

struct Ticket {
  Amount price;
  Place place;
  std::uint8_t part = 0;  // an index into Order::parts
  bool refunded = false;  // apart from the rest of the order
};

struct Adjustment {
  std::string label;
  Amount amount;

  bool operator==(const Adjustment&) const = default;
};
BOOST_DESCRIBE_STRUCT(Adjustment, (), (label, amount))

// What most locks never need, kept apart so that they stay small.
struct OrderExtras {
  std::vector<Adjustment> adjustments;
  std::vector<Adjustment> checkout_adjustments;
  Name payment;
  std::string allocation;
  std::optional<Fingerprint> last_swap;
};
BOOST_DESCRIBE_STRUCT(OrderExtras, (),
                      (adjustments, checkout_adjustments, payment, allocation, last_swap))

struct Buyer;

struct Order {
  OrderId id;
  // When an unpaid order runs out, or when an abandoned one ended.
  Instant deadline;
  Links<Order> timer;
  Handle<Buyer> buyer;
  std::uint32_t version = 1;
  Fingerprint fingerprint{};
  OrderState state{};
  bool split = false;       // its best seats are not all side by side
  Links<Order> among_all;   // in Buyer::orders
  Links<Order> among_live;  // in Buyer::live_orders
  Stamp created;
  CompactArray<Part, 1> parts;
  CompactArray<Ticket, 2> tickets;  // part by part
  std::unique_ptr<OrderExtras> extras;

  ByteView key() const { return id.uuid.bytes; }
  bool is_overdue(Instant now) const { return is_unpaid(state) && deadline <= now; }
  std::string_view payment() const { return extras ? extras->payment.view() : ""; }
  std::string_view allocation() const { return extras ? std::string_view(extras->allocation) : ""; }

  OrderExtras& need_extras() {
    if (!extras) extras = std::make_unique<OrderExtras>();
    return *extras;
  }

  // The order must have a part in the showing.
  const Links<Order>& links_in(ShowingHandle showing) const {
    const Part* part = std::ranges::find(parts, showing, &Part::showing);
    USHER_CHECK(part != parts.end());
    return part->links;
  }
  Links<Order>& links_in(ShowingHandle showing) {
    return const_cast<Links<Order>&>(std::as_const(*this).links_in(showing));
  }

  Amount total() const;
};

inline Amount sum_of(std::span<const Adjustment> adjustments) {
  Amount sum;
  for (const Adjustment& adjustment : adjustments) sum += adjustment.amount;
  return sum;
}

inline Amount Order::total() const {
  Amount sum =
      extras ? sum_of(extras->adjustments) + sum_of(extras->checkout_adjustments) : Amount{};
  for (const Ticket& ticket : tickets) sum += ticket.price;
  return sum;
}

// Millions of these are in memory during a launch.
static_assert(sizeof(Order) <= 144);

}  // namespace usher::engine
