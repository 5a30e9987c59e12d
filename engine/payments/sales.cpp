#include "engine/payments/sales.hpp"

#include <optional>

#include "engine/closing/closing.hpp"
#include "engine/orders/claims.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/shares.hpp"
#include "engine/requests/validation.hpp"
#include "engine/visits/visit_times.hpp"

namespace usher::engine {
namespace {

using msg::RefundReason;

std::optional<RefundReason> refund_reason_for(const State& state, const Refused& refused) {
  const ShowingHandle showing = state.showings.find(refused.facts.showing);
  switch (refused.status) {
    case Status::seat_taken:
      return RefundReason::seat_taken;
    case Status::sold_out:
      return RefundReason::sold_out;
    case Status::no_seats_together:
      return RefundReason::no_seats_together;
    case Status::not_on_sale:
    case Status::unknown_allocation:
      return showing && state.showings[showing].closure.is_cancelled()
                 ? RefundReason::showing_cancelled
                 : RefundReason::not_on_sale;
    case Status::limit_exceeded:
    case Status::rate_limited:
      return RefundReason::limit_exceeded;
    case Status::banned:
      return RefundReason::banned;
    case Status::not_admitted:
      return RefundReason::not_admitted;
    case Status::order_id_reused:
      return RefundReason::order_id_reused;
    default:
      return std::nullopt;
  }
}

std::string_view explain(RefundReason reason) {
  switch (reason) {
    case RefundReason::requested:
      return "a refund was asked for";
    case RefundReason::unknown_order:
      return "there is no such order";
    case RefundReason::wrong_amount:
      return "it is not the order's total";
    case RefundReason::second_payment:
      return "the order was already paid for";
    case RefundReason::order_ended:
      return "the order had ended";
    case RefundReason::late_payment:
      return "the order had expired";
    case RefundReason::seat_taken:
      return "a seat was taken";
    case RefundReason::sold_out:
      return "too few places were left";
    case RefundReason::no_seats_together:
      return "there were not that many seats together";
    case RefundReason::not_on_sale:
      return "the showing was not on sale";
    case RefundReason::limit_exceeded:
      return "the order would pass a limit";
    case RefundReason::order_id_reused:
      return "the order's id was in use for another order";
    case RefundReason::showing_cancelled:
      return "the showing was cancelled";
    case RefundReason::banned:
      return "the buyer or device is on the block list";
    case RefundReason::not_admitted:
      return "it was not the buyer's turn in the waiting room";
  }
  return "";
}

bool is_booking_to_pay(const StoredOrder& order) {
  return awaits_money(order) && !is_unpaid(order.state) && order.state != OrderState::expired;
}

std::optional<RefundReason> why_unsellable(const State& state, const StoredOrder& order,
                                           const Offer& offer, Instant now) {
  if (occupancy_of(order.state) == SeatState::sold) return RefundReason::second_payment;
  if (!check_not_cancelled(state, order)) return RefundReason::showing_cancelled;
  if (!can_move(order.state, OrderState::sold)) return RefundReason::order_ended;
  if (!offer.pays(order.total(), currency_of(state, order))) return RefundReason::wrong_amount;
  if (order.state == OrderState::expired && !terms_of(state, order).retake_late) {
    return RefundReason::late_payment;
  }
  if (!check_still_sellable(state, order, now)) return RefundReason::not_on_sale;
  return std::nullopt;
}

// The booking already has its tickets, so it can be paid for also after the showing.
Verdict pay_for_booking(const State& state, const StoredOrder& order, const Offer& offer,
                        const Context& context) {
  const std::string_view currency = currency_of(state, order);
  for (const Part& part : order.parts) {
    const StoredShowing& showing = state.showings[part.showing];
    if (showing.closure.is_cancelled() && order.has_tickets_in(part.showing)) {
      return unmatched(state, offer, currency, RefundReason::showing_cancelled, context,
                       showing.details.name);
    }
  }
  if (archive_of(state, order)) {
    return unmatched(state, offer, currency, RefundReason::order_ended, context);
  }
  if (!offer.pays(held_shares(order), currency)) {
    return unmatched(state, offer, currency, RefundReason::wrong_amount, context);
  }
  return OrderPaid{next_facts(state, order),     Name(offer.reference), offer.amount,
                   offer.source(context.caller), order.state,           order.deadline};
}

}  // namespace

Checked<void> check_source(const Offer& offer) {
  if (!is_label(offer.provider)) return invalid(name_rule("the provider"));
  if (!is_label(offer.method)) return invalid(name_rule("the method"));
  if (!is_label(offer.till)) return invalid(name_rule("the till"));
  return {};
}

Checked<void> check_offer(const Offer& offer) {
  constexpr std::size_t kMostReportedBytes = 32;
  if (!is_name(offer.reference)) return invalid(name_rule("a payment's reference"));
  USHER_TRY(check_currency(offer.currency));
  USHER_TRY(check_amount("a payment", offer.amount.minor, offer.currency));
  if (offer.reported_amount.size() > kMostReportedBytes ||
      offer.reported_amount.find_first_not_of(".0123456789") != std::string_view::npos) {
    return refuse(
        Status::invalid_amount,
        fmt::format("a reported amount is at most {} digits and points", kMostReportedBytes));
  }
  return check_source(offer);
}

Checked<void> check_same_payment(const StoredPayment& known, const Offer& offer) {
  const bool names_none = known.currency.view() == kNoCurrency && !known.accepted;
  const std::string_view reported = known.source.reported_amount();
  if (known.order == offer.order && known.amount == offer.amount &&
      reported == offer.reported_amount && (names_none || offer.is_in(known.currency))) {
    return {};
  }
  return refuse(Status::payment_reused,
                fmt::format("payment {} was reported before, as {} for order {}", offer.reference,
                            reported.empty() ? format_amount(known.amount, known.currency)
                                             : std::string(reported),
                            to_string(known.order.uuid)));
}

Verdict unmatched(const State& state, const Offer& offer, std::string_view currency,
                  RefundReason reason, const Context& context, std::string_view showing) {
  if (state.ledger.unmatched_count() >= context.limits.unmatched_payments) {
    Refused refused = refuse_busy(
        "this payment buys nothing, and too many such await their refund: settle some, then report "
        "it again",
        std::chrono::minutes(1));
    refused.facts.limit = "unmatched_payments";
    refused.facts.allowed = context.limits.unmatched_payments;
    return refused;
  }
  // A payment of nothing is settled at once, so the cap would never stop a flood of them.
  if (offer.amount == Amount{} && !context.at_capacity.empty()) return refuse_at_capacity(context);
  if (!offer.currency.empty()) currency = offer.currency;
  if (reason != RefundReason::showing_cancelled) showing = {};
  return PaymentUnmatched{{.id = {context.random.uuid()},
                           .payment = Name(offer.reference),
                           .order = offer.order,
                           .amount = offer.amount,
                           .currency = Currency(currency.empty() ? kNoCurrency : currency),
                           .reason = reason,
                           .showing = Name(showing),
                           .reported_amount = std::string(offer.reported_amount)},
                          offer.source(context.caller)};
}

Verdict keep_payment(const State& state, const Offer& offer, std::string_view currency,
                     Verdict verdict, const Context& context) {
  const auto* refused = std::get_if<Refused>(&verdict);
  const auto reason = refused ? refund_reason_for(state, *refused) : std::nullopt;
  if (!reason || state.ledger.find_payment(offer.reference) != nullptr) return verdict;
  return unmatched(state, offer, currency, *reason, context, refused->facts.showing);
}

Answered answer_with_outcome(const State& state, std::string_view reference, msg::Order& out) {
  const StoredPayment* payment = state.ledger.find_payment(reference);
  if (payment == nullptr) return refuse_unknown(Status::unknown_payment, "payment", reference);
  if (payment->outlives_order()) return answer_with_archived_order(state, *payment, out);
  if (payment->accepted) return answer_with_order(state, payment->order.uuid, out);
  const StoredRefund& refund = state.ledger.refunds().at(payment->refunds.at(0));
  Refused refused = refuse(Status::refund_due, fmt::format("payment {} must be paid back: {}",
                                                           reference, explain(refund.reason)));
  refused.facts.refund = describe_refund(refund);
  return refused;
}

Verdict decide(const State& state, const msg::Sell& request, const Context& context) {
  const Offer offer = offer_of(request);
  USHER_TRY(check_offer(offer));
  const OrderHandle handle = state.orders.find(offer.order);
  // Also for a resend, whose answer is the order: a visit may have run out since it was paid.
  if (handle && state.orders[handle].is_overdue(context.now)) return ExpireFirst{handle};
  if (const StoredPayment* known = state.ledger.find_payment(offer.reference)) {
    USHER_TRY(check_same_payment(*known, offer));
    return Unchanged{};
  }
  if (!handle) {
    if (context.directory) USHER_TRY(context.directory->check_nowhere_else(request.shards_asked));
    return unmatched(state, offer, "", RefundReason::unknown_order, context);
  }
  const StoredOrder& order = state.orders[handle];
  if (is_booking_to_pay(order)) return pay_for_booking(state, order, offer, context);
  const std::string_view currency = currency_of(state, order);
  if (const auto reason = why_unsellable(state, order, offer, context.now)) {
    const auto open = check_not_cancelled(state, order);
    return unmatched(state, offer, currency, *reason, context,
                     open ? std::string_view() : open.error().facts.showing);
  }
  if (order.state == OrderState::expired) {
    const std::string_view buyer = state.orders.buyer_of(order);
    if (auto obstacle = check_claim(state, claim_of(state, order), buyer, context.now)) {
      // The order was sound when it was made, so its slots have been moved apart since.
      const auto* refused = std::get_if<Refused>(&*obstacle);
      if (refused != nullptr && refused->status == Status::invalid_request) {
        return unmatched(state, offer, currency, RefundReason::not_on_sale, context);
      }
      return keep_payment(state, offer, currency, *std::move(obstacle), context);
    }
  }
  return OrderSold{next_facts(state, order), Name(offer.reference),
                   plan_visit(state, showings_of(order), context.now),
                   offer.source(context.caller)};
}

Answered answer(const State& state, const msg::Sell& request, Instant /*now*/, msg::Order& out) {
  return answer_with_outcome(state, request.payment, out);
}

}  // namespace usher::engine
