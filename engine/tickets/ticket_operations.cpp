// Ticket codes: giving them out, and replacing them.

#include "engine/closing/closing.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/tickets/ticket_codes.hpp"
#include "engine/tickets/ticket_facts.hpp"

namespace usher::engine {
namespace {

Verdict with_sold_order(const State& state, const auto& request, Instant now, auto&& decide_for) {
  const auto handle = request.buyer.empty() ? find_order(state, request.order)
                                            : find_own_order(state, request.order, request.buyer);
  USHER_TRY(handle);
  const StoredOrder& order = state.orders[*handle];
  if (order.is_overdue(now)) return ExpireFirst{*handle};
  if (occupancy_of(order.state) != SeatState::sold) return refuse_in_state(order, "given tickets");
  return decide_for(order);
}

}  // namespace

Verdict decide(const State& state, const msg::GetTickets& request, const Context& context) {
  return with_sold_order(state, request, context.now,
                         [](const StoredOrder&) { return Unchanged{}; });
}

Verdict decide(const State& state, const msg::ReissueTicket& request, const Context& context) {
  return with_sold_order(state, request, context.now, [&](const StoredOrder& order) -> Verdict {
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
  const StoredOrder& order = state.orders[state.orders.find({request.order})];
  out = {.order = request.order, .currency = std::string(currency_of(state, order))};
  const OrderMoney money = money_of(order);
  for (std::size_t at = 0; at < money.size(); ++at) {
    const StoredTicket& ticket = order.tickets[at];
    if (ticket.refunded) continue;
    out.tickets.push_back({.code = code_of(state, order, ticket),
                           .price = ticket.price.minor,
                           .share = money[at].share.minor});
    describe_ticket(showing_of(state, order, ticket), order, ticket, out.tickets.back());
  }
  return {};
}

Answered answer(const State& state, const msg::ReissueTicket& request, Instant now,
                msg::Tickets& out) {
  return answer(state, msg::GetTickets{request.order}, now, out);
}

}  // namespace usher::engine
