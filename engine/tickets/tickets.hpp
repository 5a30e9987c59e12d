// Single tickets: their codes, and admission with them. No decision here raises the order's
// version.
#pragma once

#include <string_view>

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
USHER_DECISION(TicketScanned, (facts, scan, by))

struct TicketUnscanned {
  static constexpr DecisionType kType{110, "ticket_unscanned"};
  TicketFacts facts;
  ScanId unscan;
  Name by;
};
USHER_DECISION(TicketUnscanned, (facts, unscan, by))

// The ticket takes the order's next serial.
struct TicketReissued {
  static constexpr DecisionType kType{56, "ticket_reissued"};
  TicketFacts facts;
  Name by;
};
USHER_DECISION(TicketReissued, (facts, by))

// It points into the state, and lasts until the next decision.
struct CodedTicket {
  OrderHandle handle;
  const StoredOrder* order;
  const StoredTicket* ticket;  // null if it has been reissued or swapped away
};

// Letter case, and the spaces and line ends that a scanner puts round a code, do not matter.
Checked<CodedTicket> find_coded(const State& state, std::string_view code);

// All that a current code stands for: its ticket, or in a season its seat's in every showing.
std::vector<const StoredTicket*> tickets_with_code(const CodedTicket& coded);

// The order must have so many ticket serials left to give out.
Checked<void> check_serials(const StoredOrder& order, std::size_t wanted);

}  // namespace usher::engine
