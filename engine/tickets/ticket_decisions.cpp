#include "engine/tickets/ticket_decisions.hpp"

#include "engine/state.hpp"

namespace usher::engine {
namespace {

Result<std::pair<StoredOrder*, StoredTicket*>> live_ticket(State& state, const TicketFacts& facts) {
  if (const OrderHandle handle = state.orders.find(facts.order.id)) {
    StoredOrder& order = state.orders[handle];
    StoredTicket* ticket = std::ranges::find(order.tickets, facts.serial, &StoredTicket::serial);
    if (occupancy_of(order.state) == SeatState::sold && ticket != order.tickets.end() &&
        !ticket->refunded) {
      return std::pair(&order, ticket);
    }
  }
  return Error{"no sold order holds the ticket"};
}

}  // namespace

Result<void> apply(State& state, Stamp stamp, const TicketScanned& decision) {
  const auto found = live_ticket(state, decision.facts);
  USHER_TRY(found);
  const auto [order, ticket] = *found;
  if (order->scan_of(*ticket) != nullptr) return Error{"the ticket has already been scanned"};
  order->need_extras().scans.push_back({ticket->serial, decision.scan, stamp.at});
  return {};
}

Result<void> apply(State& state, Stamp /*stamp*/, const TicketUnscanned& decision) {
  const auto found = live_ticket(state, decision.facts);
  USHER_TRY(found);
  const auto [order, ticket] = *found;
  if (order->scan_of(*ticket) == nullptr) return Error{"the ticket has no scan to undo"};
  if (decision.unscan.uuid.is_nil()) return Error{"a scan is undone without an id"};
  for (Scan& scan : order->extras->scans) {
    if (scan.serial == ticket->serial && scan.stands()) scan.undone_by = decision.unscan;
  }
  return {};
}

Result<void> apply(State& state, Stamp /*stamp*/, const TicketReissued& decision) {
  const auto found = live_ticket(state, decision.facts);
  USHER_TRY(found);
  const auto [order, ticket] = *found;
  if (order->serials_left() == 0) return Error{"the order has used up its serials"};
  const std::uint16_t serial = order->take_serial();
  for (Scan& scan : order->extras->scans) {
    if (scan.serial == ticket->serial) scan.serial = serial;
  }
  ticket->serial = serial;
  return {};
}

}  // namespace usher::engine
