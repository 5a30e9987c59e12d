// Ticket codes: giving them out, replacing them, and admitting them at the door.

#include <algorithm>

#include "engine/closing/closing.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/tickets/ticket_codes.hpp"

namespace usher::engine {
namespace {

const Showing& showing_of(const State& state, const Order& order, const Ticket& ticket) {
  return state.showings[order.parts[ticket.part].showing];
}

TicketFacts ticket_facts(const State& state, const Order& order, const Ticket& ticket) {
  const ShowingDetails& showing = showing_of(state, order, ticket).details;
  return {facts_of(state, order),
          order.state,
          order.deadline,
          ticket.serial,
          {showing.name, showing.plan_id, {{ticket.place, ticket.price}}}};
}

// Fills in what a Ticket and an Admission share.
void describe_ticket(const Showing& showing, const Order& order, const Ticket& ticket, auto& out) {
  out.showing = showing.details.name;
  out.plan_id = static_cast<std::uint32_t>(showing.details.plan_id);
  if (ticket.place.is_seat()) {
    out.seats = {ticket.place.index()};
  } else {
    out.area = showing.plan->label_of(ticket.place);
  }
  if (const Scan* scan = order.scan_of(ticket)) out.scanned_at = to_ms(scan->at);
}

Verdict with_sold_order(const State& state, const auto& request, Instant now, auto&& decide_for) {
  const auto handle = request.buyer.empty() ? find_order(state, request.order)
                                            : find_own_order(state, request.order, request.buyer);
  USHER_TRY(handle);
  const Order& order = state.orders[*handle];
  if (order.is_overdue(now)) return ExpireFirst{*handle};
  if (occupancy_of(order.state) != SeatState::sold) return refuse_in_state(order, "given tickets");
  return decide_for(order);
}

Refused refuse_refunded(const Showing& showing) {
  return refuse_in(showing, Status::ticket_refunded, "the ticket was refunded or cancelled");
}

}  // namespace

Verdict decide(const State& state, const msg::GetTickets& request, const Context& context) {
  return with_sold_order(state, request, context.now, [](const Order&) { return Unchanged{}; });
}

Verdict decide(const State& state, const msg::ReissueTicket& request, const Context& context) {
  return with_sold_order(state, request, context.now, [&](const Order& order) -> Verdict {
    const auto coded = find_coded(state, request.code);
    if (!coded || coded->order != &order) return refuse_unknown_ticket();
    if (coded->ticket == nullptr) return Unchanged{};
    if (coded->ticket->refunded) return refuse_refunded(showing_of(state, order, *coded->ticket));
    USHER_TRY(check_not_frozen(state, order));
    USHER_TRY(check_serials(order, 1));
    return TicketReissued{ticket_facts(state, order, *coded->ticket), Name(context.caller)};
  });
}

Answered answer(const State& state, const msg::GetTickets& request, Instant /*now*/,
                msg::Tickets& out) {
  const Order& order = state.orders[state.orders.find({request.order})];
  out = {.order = request.order, .currency = std::string(currency_of(state, order))};
  for (const Ticket& ticket : order.tickets) {
    if (ticket.refunded) continue;
    out.tickets.push_back({.code = code_of(state, order, ticket), .price = ticket.price.minor});
    describe_ticket(showing_of(state, order, ticket), order, ticket, out.tickets.back());
  }
  return {};
}

Answered answer(const State& state, const msg::ReissueTicket& request, Instant now,
                msg::Tickets& out) {
  return answer(state, msg::GetTickets{request.order}, now, out);
}

Verdict decide(const State& state, const msg::ScanTicket& request, const Context& context) {
  if (request.scan.is_nil()) return invalid("a scan needs an id: pick a random UUID");
  if (!request.showing.empty()) USHER_TRY(find_showing(state, request.showing));
  const auto coded = find_coded(state, request.code);
  USHER_TRY(coded);
  const auto [handle, order, ticket] = *coded;
  if (ticket == nullptr) return refuse_unknown_ticket();
  const Scan* earlier = order->scan_of(*ticket);
  if (earlier != nullptr && earlier->id.uuid == request.scan) return Unchanged{};
  if (order->is_overdue(context.now)) return ExpireFirst{handle};

  const Showing& showing = showing_of(state, *order, *ticket);
  const ShowingDetails& details = showing.details;
  if (ticket->refunded || order->state == OrderState::refunded ||
      order->state == OrderState::cancelled || showing.closure.is_cancelled()) {
    return refuse_refunded(showing);
  }
  if (earlier != nullptr) {
    Refused refused = refuse_in(showing, Status::already_scanned,
                                "the ticket was admitted at " + format_instant(earlier->at));
    refused.facts.scanned_at = to_ms(earlier->at);
    return refused;
  }
  if (!request.showing.empty() && request.showing != details.name.view()) {
    return refuse_in(showing, Status::wrong_showing,
                     fmt::format("the ticket is for {}, which starts at {}", details.name.view(),
                                 format_instant(details.starts_at)));
  }
  if (context.now >= details.ends_at) {
    return refuse_in(showing, Status::too_late,
                     fmt::format("the ticket is for {}, which ended at {}", details.name.view(),
                                 format_instant(details.ends_at)));
  }
  // The scanner is not told the order's id.
  if (occupancy_of(order->state) != SeatState::sold) {
    return refuse(Status::wrong_state, "the ticket's booking is over");
  }
  return TicketScanned{ticket_facts(state, *order, *ticket), {request.scan}, Name(context.caller)};
}

Answered answer(const State& state, const msg::ScanTicket& request, Instant /*now*/,
                msg::Admission& out) {
  const auto [handle, order, ticket] = *find_coded(state, request.code);
  const Showing& showing = showing_of(state, *order, *ticket);
  out = {.scan = request.scan,
         .title = showing.details.title,
         .starts_at = to_ms(showing.details.starts_at),
         .category = showing.plan->layout().categories[showing.plan->category_of(ticket->place)]};
  describe_ticket(showing, *order, *ticket, out);
  return {};
}

}  // namespace usher::engine
