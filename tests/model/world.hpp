// What the reference model knows. It has no index, bitmap, count or timer: every question is
// answered by looking through everything. It shares no logic with the engine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "schemas/messages.hpp"

namespace usher::model {

using Time = std::int64_t;  // milliseconds
using msg::OrderState;
using msg::Status;

// 0 stands for an end that was not given.
struct Window {
  Time opens_at = 0;
  Time closes_at = 0;

  bool operator==(const Window&) const = default;
};

struct Showing {
  msg::AddShowing request;
  msg::Showing details;  // all but its state and counts
  // Seats off the public sale, each with its allocation, or with no name if it is blocked.
  std::map<std::uint32_t, std::string> kept;
  std::map<std::string, Window> allocations;
  std::map<std::uint32_t, std::int64_t> seat_prices;
  std::map<std::string, std::uint32_t> capacities;  // of the areas that were changed

  std::string cancelled_by;
  std::uint64_t frozen_by = 0;
  bool archived = false;

  bool is_cancelled() const { return details.cancelled_at != 0; }
  std::string setting(const std::string& key) const;
  Time duration(const std::string& key) const;
  std::int64_t price(const std::string& category) const;
  std::optional<std::string> keeper_of(std::uint32_t seat) const;
  // Whether the seat is for those who name this allocation, or none.
  bool offers(std::uint32_t seat, const std::string& allocation) const;
  Window window_of(const std::string& allocation) const;
  Time opening_of(const std::string& category) const;
  std::uint32_t capacity_of(const msg::Area& area) const;
};

// A seat, or (with an area) one place in that area.
struct Place {
  std::string showing;
  std::string area;
  std::uint32_t seat = 0;

  bool operator==(const Place&) const = default;
};

struct Ticket {
  Place place;
  std::int64_t price = 0;
  bool refunded = false;
};

struct Order {
  Uuid id;
  msg::Operation request;
  std::string buyer;
  std::vector<Ticket> tickets;
  std::vector<msg::Adjustment> adjustments;
  std::vector<msg::Adjustment> checkout_adjustments;
  std::string currency;
  OrderState state{};
  std::uint32_t version = 1;
  Time created_at = 0;
  Time expires_at = 0;
  Time changed_at = 0;
  std::string payment;
  std::string allocation;
  bool split = false;
  std::optional<msg::Swap> last_swap;

  bool is_unpaid() const {
    return state == OrderState::locked || state == OrderState::awaiting_payment;
  }
  bool is_sold() const { return state == OrderState::sold; }
  // A lock past its deadline holds nothing, whether or not its expiry has been recorded.
  bool holds_at(Time now) const { return is_sold() || (is_unpaid() && now < expires_at); }
  bool is_in(const std::string& showing) const {
    return std::ranges::any_of(tickets,
                               [&](const Ticket& each) { return each.place.showing == showing; });
  }
  std::int64_t total() const;
  void move_to(OrderState next, Time now) {
    state = next;
    changed_at = now;
    ++version;
  }
};

struct Refund {
  msg::Refund details;
  std::optional<msg::RefundOrder> request;
};

// Finds the element whose `member` is `key`, or null.
template <class Range, class Key, class Member>
auto* find_by(Range& range, const Key& key, Member member) {
  const auto found = std::ranges::find(range, key, member);
  return found == range.end() ? nullptr : &*found;
}

// Everything is listed oldest first.
struct World {
  std::vector<msg::ImportPlan> plans;  // a plan's id is its position, from 1
  std::vector<Showing> showings;
  std::vector<Order> orders;
  std::vector<msg::Payment> payments;  // without their refunds
  std::vector<Refund> refunds;
  // Paid orders that were archived, while their payments are known. `changed_at` says when.
  std::vector<Order> archived_orders;
  Time memory_short_at = 0;  // when it last was

  std::uint32_t latest_plan_id(const std::string& name) const;
  const msg::ImportPlan& plan_of(const Showing& showing) const {
    return plans.at(showing.details.plan_id - 1);
  }
  const Showing* showing(const std::string& name) const {
    return find_by(showings, name, [](const Showing& each) { return each.details.name; });
  }
  Order* order(const Uuid& id) { return find_by(orders, id, &Order::id); }
  msg::Payment* payment(const std::string& reference) {
    return find_by(payments, reference, &msg::Payment::payment);
  }
  Refund* refund(const Uuid& id) {
    return find_by(refunds, id, [](const Refund& each) { return each.details.refund; });
  }

  std::uint32_t capacity_of(const Showing& showing) const;
  std::uint32_t holders_of(const Place& place, Time now) const;
  std::int64_t refunded(const std::string& payment) const;
  // Counts the tickets, not refunded, for which matches(order, place) holds.
  std::uint32_t count_tickets(auto&& matches) const {
    std::uint32_t count = 0;
    for (const Order& each : orders) {
      for (const Ticket& ticket : each.tickets)
        count += !ticket.refunded && matches(each, ticket.place);
    }
    return count;
  }
};

inline std::string category_or_standard(const std::string& category) {
  return category.empty() ? "standard" : category;
}

// In the order in which they first appear.
std::vector<std::string> categories_of(const msg::ImportPlan& plan);

}  // namespace usher::model
