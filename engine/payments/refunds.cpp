// Refunds: asking for one, and settling it.

#include <algorithm>

#include "engine/access/ownership.hpp"
#include "engine/closing/closing.hpp"
#include "engine/orders/claims.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/order_operations.hpp"
#include "engine/payments/refund_draft.hpp"
#include "engine/requests/fingerprint.hpp"
#include "engine/requests/operations.hpp"
#include "engine/showings/showing_fields.hpp"
#include "engine/tickets/tickets.hpp"

namespace usher::engine {
namespace {

Checked<void> take_by_codes(const State& state, const StoredOrder& order,
                            const std::vector<std::string>& codes, RefundDraft& draft) {
  if (codes.size() > kMaxTicketsPerOrder) return too_many_tickets();
  std::vector<std::vector<std::uint32_t>> seats(order.parts.size());
  for (const std::string& code : codes) {
    const auto coded = find_coded(state, code);
    if (!coded || coded->order != &order || coded->ticket == nullptr) {
      return refuse(Status::unknown_ticket,
                    "no ticket of the order has this code, or it has been replaced");
    }
    TicketList held = tickets_with_code(*coded);
    std::erase_if(held, [](const StoredTicket* ticket) { return ticket->refunded; });
    if (held.empty()) {
      return refuse_in(showing_of(state, order, *coded->ticket), Status::ticket_refunded,
                       "the ticket has already been refunded");
    }
    for (const StoredTicket* ticket : held) {
      if (draft.has(*ticket)) return invalid("a ticket's code is listed twice");
      draft.take(*ticket);
      if (ticket->place.is_seat()) seats[ticket->part].push_back(ticket->place.index());
    }
  }
  for (std::size_t part = 0; part < seats.size(); ++part) {
    std::ranges::sort(seats[part]);
    USHER_TRY(check_whole_couples(state.showings[order.parts[part].showing], seats[part]));
  }
  return {};
}

bool names_tickets(const msg::RefundOrder& request) {
  return !request.items.empty() || !request.codes.empty();
}

Checked<void> take_tickets(const State& state, const StoredOrder& order,
                           const msg::RefundOrder& request, RefundDraft& draft) {
  if (!request.codes.empty()) USHER_TRY(take_by_codes(state, order, request.codes, draft));
  if (!request.items.empty() || request.codes.empty()) {
    const auto is_left = [&](const StoredTicket& ticket) {
      return !ticket.refunded && !draft.has(ticket);
    };
    USHER_TRY_LET(tickets, find_tickets(state, order, request.items, is_left));
    for (const StoredTicket* ticket : tickets) draft.take(*ticket);
  }
  for (const StoredTicket& ticket : order.tickets) {
    if (!names_tickets(request) && ticket.resale != Resale::none) draft.cover(ticket);
  }
  draft.mark_used();
  return {};
}

std::size_t count_refunds(const State& state, const StoredOrder& order) {
  const auto is_its_own = [&](RefundKey key) {
    const StoredRefund& refund = state.ledger.refunds().at(key);
    return refund.order == order.id && refund.part == 0;
  };
  std::size_t count = 0;
  for (const Fund& fund : funds_of(state, order)) {
    count += std::ranges::count_if(state.ledger.find_payment(fund.payment)->refunds(), is_its_own);
  }
  return count;
}

// A season stays sold when its last tickets have been given back and paid out.
bool has_tickets_to_refund(const StoredOrder& order) {
  return can_move(order.state, OrderState::refunded) &&
         std::ranges::any_of(order.tickets, [](const StoredTicket& ticket) {
           return !ticket.refunded || ticket.resale != Resale::none;
         });
}

// An order that has no tickets to give back may have money that was kept.
Checked<void> cover_tickets(const State& state, const StoredOrder& order,
                            const msg::RefundOrder& request, RefundDraft& draft) {
  Refused refused = order.state == OrderState::sold
                        ? refuse(Status::wrong_state, "the order holds no tickets")
                        : refuse_in_state(order, "refunded");
  if (!order.is_paid() || (occupancy_of(order.state) != SeatState::free && order.count_held() > 0))
    return refused;
  if (names_tickets(request) || request.amount.value_or(0) == 0) {
    if (draft.left_of_payment() > Amount{}) {
      refused.facts->message +=
          fmt::format("; to pay back any of the {} that was kept, give an amount and no tickets",
                      format_amount(draft.left_of_payment(), currency_of(state, order)));
    }
    return refused;
  }
  const std::size_t most = order.tickets.size() + kMaxExtraRefunds;
  if (count_refunds(state, order) >= most) {
    return over_limit("refunds_per_order", most,
                      fmt::format("this order can have at most {} refunds", most));
  }
  for (const StoredTicket& ticket : order.tickets) draft.cover(ticket);
  return {};
}

Checked<Amount> amount_to_refund(const msg::RefundOrder& request, const RefundDraft& draft,
                                 const Currency& currency) {
  if (!request.amount) return draft.usual_amount();
  const Amount asked{*request.amount};
  USHER_TRY(check_amount("a refund", asked.minor, currency));
  if (asked <= draft.left_of_payment()) return asked;
  return refuse(Status::invalid_amount,
                fmt::format("{} is more than the {} that is left of the payment",
                            format_amount(asked, currency),
                            format_amount(draft.left_of_payment(), currency)));
}

Checked<const StoredRefund*> find_refund(const State& state, const Uuid& id) {
  if (const StoredRefund* refund = state.ledger.find_refund({id})) return refund;
  return refuse_unknown(Status::unknown_refund, "refund", to_string(id));
}

Answered answer_with_refund(const State& state, const Uuid& id, msg::Refund& out) {
  USHER_TRY_LET(refund, find_refund(state, id));
  out = describe_refund(state, *refund);
  return {};
}

}  // namespace

Verdict decide(const State& state, const msg::RefundOrder& request, const Context& context) {
  if (request.refund.is_nil()) return invalid("a refund needs an id: pick a random UUID");
  if (request.all && names_tickets(request)) return invalid("refund all tickets, or name some");
  const Fingerprint fingerprint = fingerprint_of(request);
  if (const StoredRefund* known = state.ledger.find_refund({request.refund})) {
    if (known->fingerprint == fingerprint && known->order.uuid == request.order) return Unchanged{};
    return refuse(Status::refund_id_reused,
                  fmt::format("refund {} was made by a different request: pick a new id",
                              to_string(request.refund)));
  }
  USHER_TRY_LET(handle, find_order(state, request.order));
  const StoredOrder& order = state.orders[handle];
  if (order.is_overdue(context.now)) return ExpireFirst{handle};
  if (request.version != 0) USHER_TRY(check_version(order, request.version));
  USHER_TRY(check_not_frozen(state, order));

  RefundDraft draft(state, order);
  USHER_TRY(has_tickets_to_refund(order) ? take_tickets(state, order, request, draft)
                                         : cover_tickets(state, order, request, draft));
  USHER_TRY_LET(amount, amount_to_refund(request, draft, currency_of(state, order)));
  return std::move(draft).decide({.id = {request.refund},
                                  .amount = amount,
                                  .reason = msg::RefundReason::requested,
                                  .asked = request.amount.has_value()},
                                 fingerprint, Name(context.caller), context);
}

Verdict decide(const State& state, const msg::SettleRefund& request, const Context& context) {
  USHER_TRY_LET(found, find_refund(state, request.refund));
  const StoredRefund& refund = *found;
  const Settlement settlement{std::string(context.caller), {request.change}};
  if (refund.is_due()) {
    return RefundSettled{{.id = refund.id,
                          .payment = refund.payment,
                          .order = refund.order,
                          .amount = refund.amount,
                          .currency = refund.currency,
                          .reason = refund.reason,
                          .showing = refund.showing,
                          .reported_amount = refund.reported_amount},
                         Name(context.caller),
                         settlement.change,
                         std::string(venue_of(state, refund))};
  }
  if (refund.settlement.value_or(settlement) == settlement) return Unchanged{};
  const std::string& by = refund.settlement->by;
  return Refused{
      Status::already_settled,
      {.message = fmt::format("the refund was settled at {} by {}: do not pay it again",
                              format_instant(refund.settled_at), by.empty() ? "someone else" : by),
       .refund = describe_refund(state, refund)}};
}

Answered answer(const State& state, const msg::RefundOrder& request, Instant /*now*/,
                msg::Refund& out) {
  return answer_with_refund(state, request.refund, out);
}

Answered answer(const State& state, const msg::SettleRefund& request, Instant /*now*/,
                msg::Refund& out) {
  return answer_with_refund(state, request.refund, out);
}

}  // namespace usher::engine
