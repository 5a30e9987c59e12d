// One ticket, as decisions, answers and refusals tell of it.
#pragma once

#include "engine/orders/order_changes.hpp"
#include "engine/orders/shares.hpp"
#include "engine/tickets/ticket_decisions.hpp"

namespace usher::engine {

inline const StoredShowing& showing_of(const State& state, const StoredOrder& order,
                                       const StoredTicket& ticket) {
  return state.showings[order.parts[ticket.part].showing];
}

inline TicketFacts ticket_facts(const State& state, const StoredOrder& order,
                                const StoredTicket& ticket) {
  const ShowingDetails& showing = showing_of(state, order, ticket).details;
  const Amount share = money_of(order)[&ticket - order.tickets.begin()].share;
  return {facts_of(state, order),
          order.state,
          order.deadline,
          ticket.serial,
          {showing.name, showing.plan_id, {{ticket.place, ticket.price, share}}}};
}

// Fills in what a Ticket, an Admission and a Refusal share.
void describe_ticket(const StoredShowing& showing, const StoredOrder& order,
                     const StoredTicket& ticket, auto& out) {
  out.showing = showing.details.name;
  out.plan_id = static_cast<std::uint32_t>(showing.details.plan_id);
  if (ticket.place.is_seat()) {
    out.seats = {ticket.place.index()};
  } else {
    out.area = showing.plan->label_of(ticket.place);
  }
  if (const Scan* scan = order.scan_of(ticket)) out.scanned_at = to_ms(scan->at);
}

inline Refused refuse_refunded(const StoredShowing& showing) {
  return refuse_in(showing, Status::ticket_refunded, "the ticket was refunded or cancelled");
}

}  // namespace usher::engine
