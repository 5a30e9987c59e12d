// What happens to single tickets. No decision here raises the order's version.
#pragma once

#include <boost/describe/class.hpp>

#include "engine/orders/order_decisions.hpp"

namespace usher::engine {

struct TicketFacts {
  OrderFacts order;
  OrderState state{};
  Instant expires_at;
  std::uint16_t serial = 0;
  ShowingTickets ticket;
};
BOOST_DESCRIBE_STRUCT(TicketFacts, (), (order, state, expires_at, serial, ticket))

struct TicketScanned {
  static constexpr DecisionType kType{55, "ticket_scanned"};
  TicketFacts facts;
  ScanId scan;
  Name by;
};
BOOST_DESCRIBE_STRUCT(TicketScanned, (), (facts, scan, by))

struct TicketUnscanned {
  static constexpr DecisionType kType{110, "ticket_unscanned"};
  TicketFacts facts;
  ScanId unscan;
  Name by;
};
BOOST_DESCRIBE_STRUCT(TicketUnscanned, (), (facts, unscan, by))

// The ticket takes the order's next serial.
struct TicketReissued {
  static constexpr DecisionType kType{56, "ticket_reissued"};
  TicketFacts facts;
  Name by;
};
BOOST_DESCRIBE_STRUCT(TicketReissued, (), (facts, by))

Result<void> apply(State& state, Stamp stamp, const TicketScanned& decision);
Result<void> apply(State& state, Stamp stamp, const TicketUnscanned& decision);
Result<void> apply(State& state, Stamp stamp, const TicketReissued& decision);

}  // namespace usher::engine
