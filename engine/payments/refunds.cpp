// Refunds: asking for one, settling it, and listing what is due.

#include <algorithm>

#include "engine/closing/closing.hpp"
#include "engine/fingerprint.hpp"
#include "engine/operations.hpp"
#include "engine/orders/claims.hpp"
#include "engine/paging.hpp"
#include "engine/visits/visit_times.hpp"

namespace usher::engine {
namespace {

Refused refuse_not_held(const Showing& showing, Place place) {
  const std::string& label = showing.plan->label_of(place);
  if (!place.is_seat()) {
    return refuse_in(showing, Status::invalid_quantity,
                     fmt::format("the order does not hold that many places in {}", label));
  }
  Refused refused = refuse_in(showing, Status::unknown_seat,
                              fmt::format("the order does not hold seat {}", label));
  refused.facts.seats = {place.index()};
  return refused;
}

// Takes the asked tickets out of `held`, and gives them the prices at which they were sold. Places
// in one area may have had different prices, so the choice of an unscanned one begins here.
Checked<void> pick_tickets(const State& state, const Order& order, Claim& asked,
                           TicketsByShowing& held) {
  std::vector<const Ticket*> left;
  for (const bool scanned : {false, true}) {
    for (const Ticket& ticket : order.tickets) {
      if (!ticket.refunded && (order.scan_of(ticket) != nullptr) == scanned)
        left.push_back(&ticket);
    }
  }
  for (std::size_t at = 0; at < asked.items.size(); ++at) {
    for (PricedPlace& ticket : asked.items[at].tickets) {
      const auto found = std::ranges::find_if(left, [&](const Ticket* each) {
        return each->place == ticket.place && order.parts[each->part].showing == asked.showings[at];
      });
      if (found == left.end())
        return refuse_not_held(state.showings[asked.showings[at]], ticket.place);
      ticket.price = (*found)->price;
      left.erase(found);
      auto& kept =
          std::ranges::find(held, asked.items[at].showing, &ShowingTickets::showing)->tickets;
      kept.erase(std::ranges::find_if(kept, [&](const PricedPlace& each) {
        return each.place == ticket.place && each.price == ticket.price;
      }));
    }
  }
  return {};
}

Checked<Amount> amount_to_refund(const msg::RefundOrder& request, Amount usual, Amount left,
                                 const Currency& currency) {
  if (!request.amount) return std::min(usual, left);
  USHER_TRY(check_amount("a refund", *request.amount));
  if (*request.amount <= left.minor) return Amount{*request.amount};
  return refuse(
      Status::invalid_amount,
      fmt::format("{} is more than the {} that is left of the payment",
                  format_amount({*request.amount}, currency), format_amount(left, currency)));
}

Checked<const Refund*> find_refund(const State& state, const Uuid& id) {
  if (const Refund* refund = state.ledger.find_refund({id})) return refund;
  return refuse_unknown(Status::unknown_refund, "refund", to_string(id));
}

Answered answer_with_refund(const State& state, const Uuid& id, msg::Refund& out) {
  const auto refund = find_refund(state, id);
  USHER_TRY(refund);
  out = describe_refund(**refund);
  return {};
}

}  // namespace

Verdict decide(const State& state, const msg::RefundOrder& request, const Context& context) {
  if (request.refund.is_nil()) return invalid("a refund needs an id: pick a random UUID");
  const Fingerprint fingerprint = fingerprint_of(request);
  if (const Refund* known = state.ledger.find_refund({request.refund})) {
    if (known->fingerprint == fingerprint && known->order.uuid == request.order) return Unchanged{};
    return refuse(Status::refund_id_reused,
                  fmt::format("refund {} was made by a different request: pick a new id",
                              to_string(request.refund)));
  }
  const auto handle = find_order(state, request.order);
  USHER_TRY(handle);
  const Order& order = state.orders[*handle];
  if (order.is_overdue(context.now)) return ExpireFirst{*handle};
  if (!can_move(order.state, OrderState::refunded)) return refuse_in_state(order, "refunded");
  USHER_TRY(check_not_frozen(state, order));

  OrderFacts rest = next_facts(state, order);
  Claim asked;
  if (!request.items.empty()) {
    USHER_TRY(resolve_items(state, request.items, asked));
    USHER_TRY(pick_tickets(state, order, asked, rest.items));
  }
  const bool whole = request.items.empty() || std::ranges::all_of(rest.items, [](const auto& item) {
                       return item.tickets.empty();
                     });

  const Payment* payment = state.ledger.find_payment(order.payment());
  const Amount left = payment ? payment->amount - payment->refunded : Amount{};
  const auto amount = amount_to_refund(request, whole ? left : asked.price(), left, rest.currency);
  USHER_TRY(amount);
  const RefundFacts refund{.id = {request.refund},
                           .payment = Name(order.payment()),
                           .order = order.id,
                           .amount = *amount,
                           .currency = rest.currency,
                           .reason = msg::RefundReason::requested};
  const Name by(context.caller);
  if (whole) return OrderRefunded{next_facts(state, order), refund, fingerprint, by};
  const auto visit = replan_visit(state, order, rest.items, context.now);
  return TicketsRefunded{
      std::move(rest), std::move(asked.items), refund, fingerprint, by, order.state, visit};
}

Verdict decide(const State& state, const msg::SettleRefund& request, const Context& context) {
  const auto found = find_refund(state, request.refund);
  USHER_TRY(found);
  const Refund& refund = **found;
  if (!refund.is_due()) return Unchanged{};
  return RefundSettled{{refund.id, refund.payment, refund.order, refund.amount, refund.currency,
                        refund.reason, refund.showing},
                       Name(context.caller)};
}

Answered answer(const State& state, const msg::RefundOrder& request, Instant /*now*/,
                msg::Refund& out) {
  return answer_with_refund(state, request.refund, out);
}

Answered answer(const State& state, const msg::SettleRefund& request, Instant /*now*/,
                msg::Refund& out) {
  return answer_with_refund(state, request.refund, out);
}

Answered answer(const State& state, const msg::ListRefunds& request, Instant /*now*/,
                msg::RefundPage& out) {
  const auto cursor = parse_cursor(request.after);
  USHER_TRY(cursor);
  out = {};
  PageBudget budget(request.limit);
  const auto list = [&](const auto& entries, auto&& sequence_of) {
    auto entry = entries.lower_bound(cursor->sequence);
    for (; entry != entries.end() && !budget.is_spent(); ++entry) {
      const Refund& refund = state.ledger.refunds().at(sequence_of(*entry));
      if (!request.showing.empty() && refund.showing.view() != request.showing) {
        budget.pass_over();
        continue;
      }
      budget.add_result(0);
      out.refunds.push_back(describe_refund(refund));
    }
    if (entry != entries.end()) out.next = format_cursor({.sequence = sequence_of(*entry)});
  };
  if (request.include_settled) {
    list(state.ledger.refunds(), [](const auto& entry) { return entry.first; });
  } else {
    list(state.ledger.refunds_due(), std::identity());
  }
  return {};
}

Answered answer(const State& state, const msg::GetPayment& request, Instant /*now*/,
                msg::Payment& out) {
  const Payment* payment = state.ledger.find_payment(request.payment);
  if (payment == nullptr)
    return refuse_unknown(Status::unknown_payment, "payment", request.payment);
  out = state.ledger.describe(*payment);
  return {};
}

}  // namespace usher::engine
