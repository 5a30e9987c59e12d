// Lock and Book: the two ways in which an order begins.

#include <algorithm>

#include "engine/orders/claims.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/shares.hpp"
#include "engine/payments/sales.hpp"
#include "engine/picker/best_seats.hpp"
#include "engine/requests/fingerprint.hpp"
#include "engine/requests/operations.hpp"
#include "engine/requests/validation.hpp"
#include "engine/visits/visits.hpp"

namespace usher::engine {
namespace {

Checked<void> check_order_and_buyer(const auto& request) {
  if (request.order.is_nil()) return invalid("an order needs an id: pick a random UUID");
  if (!is_name(request.buyer)) return invalid(name_rule("the buyer"));
  if (!has_hashed_fields(request)) return {};
  if (!is_label(request.device)) return invalid(name_rule("the device"));
  if (!is_label(request.identity)) return invalid(name_rule("the identity"));
  if (!is_label(request.address)) return invalid(name_rule("the address"));
  return {};
}

// The verdict on a request whose order id is in use.
Verdict decide_resend(const State& state, OrderHandle handle, std::string_view buyer,
                      Fingerprint fingerprint, Instant now) {
  const StoredOrder& order = state.orders[handle];
  if (order.fingerprint != fingerprint || state.orders.buyer_of(order) != buyer) {
    return refuse(Status::order_id_reused,
                  fmt::format("order {} was made by a different request: pick a new id",
                              to_string(order.id.uuid)));
  }
  if (order.is_overdue(now)) return ExpireFirst{handle};
  return Unchanged{};
}

// Fills in all of a new order's decision but its tickets, which stay in the claim. Returns what
// stands in the order's way, if anything.
std::optional<Verdict> draft_order(const State& state, const auto& request, const Context& context,
                                   Claim& claim, auto& decision) {
  claim.may_pick = true;
  USHER_TRY(resolve_items(state, request.items, claim));
  if (!request.allocation.empty()) {
    if (!is_name(request.allocation)) return invalid(name_rule("an allocation's name"));
    claim.allocation = request.allocation;
    decision.allocation = request.allocation;
  }
  if (has_hashed_fields(request)) {
    decision.marks =
        claim.hashes = {context.device != KeyedHash::none
                            ? context.device
                            : keyed_hash(*state.secret, KeyedHashKind::device, request.device),
                        keyed_hash(*state.secret, KeyedHashKind::identity, request.identity),
                        keyed_hash(*state.secret, KeyedHashKind::address, request.address)};
  }
  decision.order.currency = state.showings[claim.showings[0]].details.currency;
  if (!context.at_capacity.empty()) return refuse_at_capacity(context);
  if (auto obstacle = pick_best_seats(state, request.items, context.now, claim, decision.split))
    return obstacle;
  const Amount price = claim.price();
  USHER_TRY_LET(adjustments,
                check_adjustments(request.adjustments, 0, price, decision.order.currency));
  decision.adjustments = std::move(adjustments);
  decision.order.id = {request.order};
  decision.order.buyer = Name(request.buyer);
  decision.order.total = price + sum_of(decision.adjustments);
  return check_claim(state, claim, request.buyer, context.now);
}

// The money has not been taken yet, so a wrong amount is refused and not recorded.
Checked<void> take_at_counter(const State& state, const ReportedPayment& report,
                              OrderBooked& booked) {
  const OrderFacts& order = booked.order;
  booked.counter = true;
  if (!report.reference.empty()) {
    if (report.pays(order.total, order.currency)) return {};
    return refuse(Status::invalid_amount,
                  fmt::format("these tickets cost {} {}",
                              format_amount(order.total, order.currency), order.currency.view()));
  }
  if (order.total == Amount{}) return {};
  booked.payment = Name(counter_reference(order.id.uuid));
  if (state.ledger.find_payment(booked.payment) == nullptr) return {};
  return refuse(Status::order_id_reused,
                fmt::format("payment {} was made before: pick a new id", booked.payment.view()));
}

Checked<void> check_way_of_paying(const msg::Book& request) {
  const bool paid = !request.payment.empty();
  if (!paid && (request.amount != 0 || !request.reported_amount.empty())) {
    return invalid("an amount needs the reference of its payment");
  }
  if (!paid && !request.counter && !(request.provider.empty() && request.method.empty())) {
    return invalid("a provider or a method goes with a payment, or a sale at the counter");
  }
  if (!request.counter && !request.till.empty()) {
    return invalid("a till goes with a sale at the counter");
  }
  if (request.free_only && (paid || request.counter)) {
    return invalid("a free_only booking takes no payment");
  }
  return paid ? check_report(report_of(request)) : check_source(report_of(request));
}

Verdict decide_booking(const State& state, const msg::Book& request, const Context& context,
                       Currency& currency) {
  OrderBooked booked{.fingerprint = fingerprint_of(request), .payment = Name(request.payment)};
  if (const OrderHandle existing = state.orders.find({request.order})) {
    currency = currency_of(state, state.orders[existing]);
    return decide_resend(state, existing, request.buyer, booked.fingerprint, context.now);
  }
  Claim claim{.at_counter = request.counter};
  auto obstacle = draft_order(state, request, context, claim, booked);
  currency = booked.order.currency;
  if (obstacle) return *std::move(obstacle);
  if (request.free_only && claim.price() > Amount{}) {
    return refuse(Status::price_differs, fmt::format("these tickets cost {}: lock them and pay",
                                                     format_amount(claim.price(), currency)));
  }
  const ReportedPayment report = report_of(request);
  if (request.counter) {
    USHER_TRY(take_at_counter(state, report, booked));
  } else if (!request.payment.empty() && !report.pays(booked.order.total, currency)) {
    return unmatched(state, report, currency, msg::RefundReason::wrong_amount, context);
  }
  if (!booked.payment.empty()) booked.source = report.source(context.caller);
  booked.visit = plan_visit(state, claim.showings, context.now);
  booked.order.items = std::move(claim.items);
  share_by_price(booked.order);
  return booked;
}

}  // namespace

Verdict decide(const State& state, const msg::Lock& request, const Context& context) {
  USHER_TRY(check_order_and_buyer(request));
  if (request.duration_ms < 0) return invalid("a lock's duration cannot be below zero");
  if (const OrderHandle existing = state.orders.find({request.order})) {
    return decide_resend(state, existing, request.buyer, fingerprint_of(request), context.now);
  }
  Claim claim;
  OrderLocked locked;
  if (auto obstacle = draft_order(state, request, context, claim, locked))
    return *std::move(obstacle);

  const Duration asked = request.duration_ms > 0 ? Duration(request.duration_ms)
                                                 : combined(state, claim.showings, keys::lock_time);
  locked.expires_at =
      context.now + std::min(asked, combined(state, claim.showings, keys::max_lock_time));
  locked.fingerprint = fingerprint_of(request);
  locked.order.items = std::move(claim.items);
  share_by_price(locked.order);
  return locked;
}

Verdict decide(const State& state, const msg::Book& request, const Context& context) {
  USHER_TRY(check_order_and_buyer(request));
  USHER_TRY(check_way_of_paying(request));
  Currency currency;
  if (request.payment.empty()) return decide_booking(state, request, context, currency);
  const ReportedPayment report = report_of(request);
  if (const StoredPayment* known = state.ledger.find_payment(report.reference)) {
    USHER_TRY(check_same_payment(state, *known, report));
    if (!known->accepted || known->outlives_order() || !state.orders.find(report.order))
      return Unchanged{};
  }
  Verdict verdict = decide_booking(state, request, context, currency);
  if (request.counter) return verdict;
  return keep_payment(state, report, currency, std::move(verdict), context);
}

Answered answer(const State& state, const msg::Book& request, msg::OrderWriter out) {
  if (request.payment.empty()) return answer_with_order(state, request.order, out);
  return answer_with_outcome(state, request.payment, out);
}

}  // namespace usher::engine
