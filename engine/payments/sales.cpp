#include "engine/payments/sales.hpp"

#include <optional>

#include "engine/access/ownership.hpp"
#include "engine/closing/closing.hpp"
#include "engine/handovers/handovers.hpp"
#include "engine/orders/claims.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/shares.hpp"
#include "engine/requests/validation.hpp"
#include "engine/visits/visits.hpp"

namespace usher::engine {
namespace {

using msg::RefundReason;

struct RefundCause {
  RefundReason reason;
  std::string_view explanation;
  // The final refusals that give a payment this reason.
  std::array<std::optional<Status>, 2> refusals;
};

constexpr auto kRefundCauses = std::to_array<RefundCause>({
    {RefundReason::requested, "a refund was asked for"},
    {RefundReason::unknown_order, "there is no such order"},
    {RefundReason::wrong_amount, "it is not the order's total"},
    {RefundReason::second_payment, "the order was already paid for"},
    {RefundReason::order_ended, "the order had ended"},
    {RefundReason::late_payment, "the order had expired"},
    {RefundReason::seat_taken, "a seat was taken", {Status::seat_taken}},
    {RefundReason::sold_out, "too few places were left", {Status::sold_out}},
    {RefundReason::no_seats_together,
     "there were not that many seats together",
     {Status::no_seats_together}},
    {RefundReason::not_on_sale,
     "the showing was not on sale",
     {Status::not_on_sale, Status::unknown_allocation}},
    {RefundReason::limit_exceeded,
     "the order would pass a limit",
     {Status::limit_exceeded, Status::rate_limited}},
    {RefundReason::order_id_reused,
     "the order's id was in use for another order",
     {Status::order_id_reused}},
    {RefundReason::showing_cancelled, "the showing was cancelled"},
    {RefundReason::banned, "the buyer or device is on the block list", {Status::banned}},
    {RefundReason::not_admitted,
     "it was not the buyer's turn in the waiting room",
     {Status::not_admitted}},
    {RefundReason::returned, "the buyer returned the tickets"},
    {RefundReason::exchanged, "the new tickets cost less"},
    {RefundReason::resold, "the ticket was sold again"},
    {RefundReason::exchange_failed,
     "the tickets to give in exchange had been used, refunded or changed"},
    {RefundReason::voucher_refused,
     "the voucher was unknown or used up",
     {Status::unknown_voucher, Status::voucher_used_up}},
    {RefundReason::choice_refused,
     "a ticket type was unknown, or the seats left a gap",
     {Status::unknown_type, Status::leaves_gap}},
    {RefundReason::moved, "the new seats cost less"},
});
static_assert(kRefundCauses.size() == msg::kEnumNames<RefundReason>.size());

std::optional<RefundReason> refund_reason_for(const State& state, const Refused& refused) {
  const ShowingHandle showing = state.showings.find(refused.facts->showing);
  const bool is_cancelled = showing && state.showings[showing].closure.is_cancelled();
  for (const RefundCause& cause : kRefundCauses) {
    if (std::ranges::count(cause.refusals, std::optional(refused.status)) == 0) continue;
    if (cause.reason == RefundReason::not_on_sale && is_cancelled)
      return RefundReason::showing_cancelled;
    return cause.reason;
  }
  return std::nullopt;
}

std::string_view explain(RefundReason reason) {
  return std::ranges::find(kRefundCauses, reason, &RefundCause::reason)->explanation;
}

// Where a payment was meant to go, as far as the caller's venues show it. Either part may be empty.
struct Destination {
  std::string_view venue;
  std::string_view currency;
};

Destination destination_of(const State& state, const ReportedPayment& report,
                           msg::VenueScope venues) {
  if (const msg::Book* booking = report.booking) {
    const auto season = state.seasons.find(booking->season);
    if (season != state.seasons.end() && venues.has(season->second.venue))
      return {season->second.venue, season->second.currency};
    const ShowingHandle showing =
        booking->items.empty() ? ShowingHandle{} : state.showings.find(booking->items[0].showing);
    if (showing && venues.has(state.showings[showing].details.venue))
      return {state.showings[showing].details.venue, state.showings[showing].details.currency};
  }
  const OrderHandle order = state.orders.find(report.order);
  if (order && is_within(venues, state, state.orders[order]))
    return {venue_of(state, state.orders[order]), currency_of(state, state.orders[order])};
  return {.venue = venues.first()};
}

bool is_booking_to_pay(const StoredOrder& order) {
  return awaits_money(order) && !is_unpaid(order.state) && order.state != OrderState::expired;
}

// It always finds a reason if a showing is cancelled, and the caller then gives that one instead.
std::optional<RefundReason> why_unsellable(const State& state, const StoredOrder& order,
                                           const ReportedPayment& report, Instant now) {
  if (occupancy_of(order.state) == SeatState::sold) return RefundReason::second_payment;
  if (!can_move(order.state, OrderState::sold)) return RefundReason::order_ended;
  if (!report.pays(to_pay_of(order), currency_of(state, order))) return RefundReason::wrong_amount;
  if (order.state == OrderState::expired &&
      combined(state, showings_of(order), keys::late_payment) == LatePayment::refund) {
    return RefundReason::late_payment;
  }
  if (!check_still_sellable(state, order, now)) return RefundReason::not_on_sale;
  if (order.state == OrderState::expired && order.has_former_places())
    return RefundReason::seat_taken;
  return std::nullopt;
}

// The decision is large. A variant that is given this makes it in place, and moves nothing.
struct SaleToMake {
  const State& state;
  const StoredOrder& order;
  const ReportedPayment& report;
  const Context& context;

  operator OrderSold() const {
    return {next_facts(state, order), Reference(report.reference),
            plan_visit(state, showings_of(order), context.now), report.source(context.caller)};
  }
};

// The booking already has its tickets, so it can be paid for also after the showing.
Verdict pay_for_booking(const State& state, const StoredOrder& order, const ReportedPayment& report,
                        const Context& context) {
  const std::string_view currency = currency_of(state, order);
  for (const Part& part : order.parts) {
    const StoredShowing& showing = state.showings[part.showing];
    if (showing.closure.is_cancelled() && order.has_tickets_in(part.showing)) {
      return unmatched(state, report, currency, RefundReason::showing_cancelled, context,
                       showing.details.name);
    }
  }
  if (archive_of(state, order)) {
    return unmatched(state, report, currency, RefundReason::order_ended, context);
  }
  if (!report.pays(to_pay_of(order), currency)) {
    return unmatched(state, report, currency, RefundReason::wrong_amount, context);
  }
  return OrderPaid{next_facts(state, order),
                   Reference(report.reference),
                   report.amount,
                   report.source(context.caller),
                   order.state,
                   order.deadline};
}

}  // namespace

Checked<void> check_source(const ReportedPayment& report) {
  if (!is_label(report.provider)) return invalid(name_rule("the provider"));
  if (!is_label(report.method)) return invalid(name_rule("the method"));
  if (!is_label(report.till)) return invalid(name_rule("the till"));
  return {};
}

Checked<void> check_report(const ReportedPayment& report) {
  constexpr std::size_t kMostReportedBytes = 32;
  if (!is_reference(report.reference)) return invalid(reference_rule("a payment's reference"));
  USHER_TRY(check_currency(report.currency));
  USHER_TRY(check_amount("a payment", report.amount.minor, report.currency));
  if (report.reported_amount.size() > kMostReportedBytes ||
      report.reported_amount.find_first_not_of(".0123456789") != std::string_view::npos) {
    return refuse(
        Status::invalid_amount,
        fmt::format("a reported amount is at most {} digits and points", kMostReportedBytes));
  }
  return check_source(report);
}

Checked<void> check_same_payment(const State& state, const StoredPayment& known,
                                 const ReportedPayment& report) {
  const bool names_none = known.currency.view() == kNoCurrency && !known.accepted;
  const std::string_view reported = state.ledger.source_of(known).reported_amount();
  if (known.order == report.order && known.amount == report.amount &&
      reported == report.reported_amount && (names_none || report.is_in(known.currency))) {
    return {};
  }
  return refuse(Status::payment_reused,
                fmt::format("payment {} was reported before, as {} for order {}", report.reference,
                            reported.empty() ? format_amount(known.amount, known.currency)
                                             : std::string(reported),
                            to_string(known.order.uuid)));
}

Verdict unmatched(const State& state, const ReportedPayment& report, std::string_view currency,
                  RefundReason reason, const Context& context, std::string_view showing) {
  if (state.ledger.unmatched_count() >= context.limits.unmatched_payments) {
    Refused refused = refuse_busy(
        "this payment buys nothing, and too many such await their refund: settle some, then report "
        "it again",
        std::chrono::minutes(1));
    refused.facts->limit = "unmatched_payments";
    refused.facts->allowed = context.limits.unmatched_payments;
    return refused;
  }
  // A payment of nothing is settled at once, so the cap would never stop a flood of them.
  if (report.amount == Amount{} && !context.at_capacity.empty()) return refuse_at_capacity(context);
  if (!report.currency.empty()) currency = report.currency;
  if (reason != RefundReason::showing_cancelled) showing = {};
  return PaymentUnmatched{{.id = {context.random.uuid()},
                           .payment = std::string(report.reference),
                           .order = report.order,
                           .amount = report.amount,
                           .currency = Currency(currency.empty() ? kNoCurrency : currency),
                           .reason = reason,
                           .showing = Name(showing),
                           .reported_amount = std::string(report.reported_amount)},
                          report.source(context.caller)
                              .with_venue(destination_of(state, report, context.venues).venue)};
}

Verdict keep_payment(const State& state, const ReportedPayment& report, std::string_view currency,
                     Verdict verdict, const Context& context) {
  const auto* refused = std::get_if<Refused>(&verdict);
  const auto reason = refused ? refund_reason_for(state, *refused) : std::nullopt;
  if (!reason || state.ledger.find_payment(report.reference) != nullptr) return verdict;
  return unmatched(state, report, currency, *reason, context, refused->facts->showing);
}

Verdict keep_payment_of_refused(const State& state, const msg::Book& request,
                                const Refused& refused, const Context& context) {
  if (request.payment.empty() || request.counter || request.order.is_nil()) return refused;
  const ReportedPayment report = report_of(request);
  USHER_TRY(check_report(report));
  const StoredPayment* known = state.ledger.find_payment(report.reference);
  if (known != nullptr && !known->accepted && is_within(context.venues, state, *known)) {
    USHER_TRY(check_same_payment(state, *known, report));
    return Unchanged{};
  }
  return keep_payment(state, report, destination_of(state, report, context.venues).currency,
                      refused, context);
}

Refused refuse_as_due(const State& state, const StoredPayment& payment) {
  USHER_CHECK(!payment.refunds().empty());
  const StoredRefund& refund = state.ledger.refunds().at(payment.refunds().front());
  return {Status::refund_due,
          {.message = fmt::format("payment {} must be paid back: {}", payment.reference.view(),
                                  explain(refund.reason)),
           .refund = describe_refund(state, refund)}};
}

Answered answer_with_outcome(const State& state, std::string_view reference, msg::OrderWriter out) {
  const StoredPayment* payment = state.ledger.find_payment(reference);
  if (payment == nullptr) return refuse_unknown_payment(reference);
  if (payment->outlives_order()) return answer_with_archived_order(state, *payment, out);
  if (payment->accepted) return answer_with_order(state, payment->order.uuid, out);
  return refuse_as_due(state, *payment);
}

Verdict decide(const State& state, const msg::Sell& request, const Context& context) {
  const ReportedPayment report = report_of(request);
  USHER_TRY(check_report(report));
  OrderHandle handle = state.orders.find(report.order);
  if (handle && !is_within(context.venues, state, state.orders[handle])) handle = {};
  // Also for a resend, whose answer is the order: a visit may have run out since it was paid.
  if (handle && state.orders[handle].is_overdue(context.now)) return ExpireFirst{handle};
  if (const StoredPayment* known = state.ledger.find_payment(report.reference)) {
    USHER_TRY(check_same_payment(state, *known, report));
    return Unchanged{};
  }
  if (!handle) {
    if (context.directory) USHER_TRY(context.directory->check_nowhere_else(request.shards_asked));
    return unmatched(state, report, "", RefundReason::unknown_order, context);
  }
  const StoredOrder& order = state.orders[handle];
  if (is_booking_to_pay(order)) return pay_for_booking(state, order, report, context);
  const std::string_view currency = currency_of(state, order);
  if (const auto reason = why_unsellable(state, order, report, context.now)) {
    const auto open = check_not_cancelled(state, order);
    if (open || reason == RefundReason::second_payment)
      return unmatched(state, report, currency, *reason, context);
    return unmatched(state, report, currency, RefundReason::showing_cancelled, context,
                     open.error().facts->showing);
  }
  std::optional<Handover> handover;
  if (const OrderOrigin* origin = order.origin()) {
    const OrderHandle old = giver_of(state, *origin);
    if (old && state.orders[old].is_overdue(context.now)) return ExpireFirst{old};
    handover = complete_exchange(state, order, context);
    if (!handover)
      return unmatched(state, report, currency, RefundReason::exchange_failed, context);
  }
  if (order.state == OrderState::expired) {
    const std::string_view buyer = state.orders.buyer_of(order);
    if (auto obstacle = check_claim(state, claim_of(state, order), buyer, context.now)) {
      // The order was sound when it was made, so its slots have been moved apart since.
      const auto* refused = std::get_if<Refused>(&*obstacle);
      if (refused != nullptr && refused->status == Status::invalid_request) {
        return unmatched(state, report, currency, RefundReason::not_on_sale, context);
      }
      return keep_payment(state, report, currency, *std::move(obstacle), context);
    }
  }
  const SaleToMake sale{state, order, report, context};
  if (handover) return ExchangePaid{OrderSold(sale), *std::move(handover)};
  return Verdict(std::in_place_type<Decision>, std::in_place_type<OrderSold>, sale);
}

Answered answer(const State& state, const msg::Sell& request, msg::OrderWriter out) {
  return answer_with_outcome(state, request.payment, out);
}

}  // namespace usher::engine
