// What the events have said of one order's money. It only adds up, and judges nothing.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "schemas/messages.hpp"

namespace usher::laws {

using Money = std::int64_t;  // in minor units
using Time = std::int64_t;   // in milliseconds
using msg::EventType;
using msg::OrderState;

// A seat, or any place in an area.
struct Spot {
  std::uint32_t plan_id = 0;
  bool is_area = false;
  std::uint32_t index = 0;

  auto operator<=>(const Spot&) const = default;
};

struct Ticket {
  std::string showing;
  Spot spot;
  Money price = 0;
  Money share = 0;

  auto operator<=>(const Ticket&) const = default;
};

// Always sorted.
using Tickets = std::vector<Ticket>;

// A price or a share that the event lacks reads as 0.
Tickets tickets_in(const std::vector<msg::EventItem>& items);
// Those that the event's refund, if it has one, took from the order.
Tickets tickets_taken(const msg::Event& event);
Tickets without(const Tickets& tickets, const Tickets& others);
Money sum(const Tickets& tickets, Money Ticket::* part);

bool opens_order(const msg::Event& event);
// The shop says what the tickets cost together, with its coupons and fees.
bool makes_offer(const msg::Event& event);

struct Account {
  std::uint64_t opened_by = 0;  // tells apart orders that had the same id
  OrderState state{};
  Time changed_at = 0;
  Time expires_at = 0;
  Money total = 0;
  Tickets held;
  Money returned = 0;  // the shares of the tickets that were given back

  // The tickets at the last offer.
  Tickets offered;

  std::string payment;  // empty until it is paid
  std::string currency;
  Money paid = 0;
  Money refunded = 0;
  // Paid for tickets that were given back, and not refunded.
  Money kept = 0;
  // What staff gave beyond what had been paid for the tickets.
  Money gifts = 0;
  std::map<std::string, Money> takings;  // by showing

  bool is_paid() const { return !payment.empty(); }
  Money left() const { return paid - refunded; }
};

// The event must have an order.
Account account_after(Account account, const msg::Event& event, Time now);

}  // namespace usher::laws
