#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <boost/describe/class.hpp>

#include "base/money.hpp"
#include "engine/ids.hpp"
#include "schemas/messages.hpp"

namespace usher::engine {

// A refund's part in one ticket. RefundedTicket in payments.fbs is its public form.
struct RefundLine {
  std::uint16_t position = 0;  // among all the order's tickets, when the refund was made
  Name showing;
  PlanId plan_id{};
  Place place;
  Amount price;
  Amount share;
  Amount amount;
  bool taken = false;
  bool used = false;
};
BOOST_DESCRIBE_STRUCT(RefundLine, (),
                      (position, showing, plan_id, place, price, share, amount, taken, used))

inline std::vector<msg::RefundedTicket> describe_lines(std::span<const RefundLine> lines) {
  std::vector<msg::RefundedTicket> tickets;
  for (const RefundLine& line : lines) {
    tickets.push_back({.showing = std::string(line.showing),
                       .plan_id = static_cast<std::uint32_t>(line.plan_id),
                       .price = line.price.minor,
                       .share = line.share.minor,
                       .amount = line.amount.minor,
                       .taken = line.taken,
                       .used = line.used});
    if (line.place.is_seat()) {
      tickets.back().seats = {line.place.index()};
    } else {
      tickets.back().area = line.place.index();
    }
  }
  return tickets;
}

}  // namespace usher::engine
