// Lock and Book: the two ways in which an order begins.

#include <algorithm>

#include "engine/orders/claims.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/order_operations.hpp"
#include "engine/orders/shares.hpp"
#include "engine/payments/sales.hpp"
#include "engine/picker/best_seats.hpp"
#include "engine/pricing/order_price.hpp"
#include "engine/requests/fingerprint.hpp"
#include "engine/requests/operations.hpp"
#include "engine/requests/validation.hpp"
#include "engine/seasons/season_orders.hpp"
#include "engine/visits/visits.hpp"
#include "engine/vouchers/redeeming.hpp"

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

// Notes what the request says beyond its tickets, for a claim whose showings are known.
Checked<void> draft_terms(const State& state, const auto& request, Instant now, Claim& claim,
                          OrderTerms& terms) {
  if (!is_label(request.reference)) return invalid(name_rule("the reference"));
  if (claim.is_season && !request.types.empty())
    return invalid("a season has one price, and no ticket types");
  terms.reference = request.reference;
  terms.season = request.season;
  if (request.voucher.empty()) return {};
  USHER_TRY(present_voucher(state, request.voucher, now, claim));
  terms.voucher = claim.voucher;
  terms.voucher_buyer = request.buyer;
  return {};
}

// Fills in all of a new order's decision but its tickets, which stay in the claim. Returns what
// stands in the order's way, if anything.
std::optional<Verdict> draft_order(const State& state, const auto& request, const Context& context,
                                   Claim& claim, auto& decision) {
  claim.may_pick = true;
  std::vector<msg::Item> for_season;
  if (!request.season.empty()) {
    // A payment for a season that is over is due back in its currency.
    if (const auto season = state.seasons.find(request.season); season != state.seasons.end())
      decision.order.currency = season->second.currency;
    USHER_TRY_LET(spread,
                  spread_over_season(state, request.season, request.items, context.now, claim));
    for_season = std::move(spread);
  }
  const std::vector<msg::Item>& items = claim.is_season ? for_season : request.items;
  USHER_TRY(resolve_items(state, items, claim));
  decision.order.currency = state.showings[claim.showings[0]].details.currency;
  if (!is_label(request.allocation)) return invalid(name_rule("an allocation's name"));
  claim.allocation = request.allocation;
  if (claim.is_season || !request.voucher.empty() || !request.reference.empty()) {
    USHER_TRY(draft_terms(state, request, context.now, claim, decision.terms.emplace()));
  }
  if (!claim.allocation.empty()) decision.allocation = claim.allocation;
  if (has_hashed_fields(request)) {
    decision.marks =
        claim.hashes = {context.device != KeyedHash::none
                            ? context.device
                            : keyed_hash(*state.secret, KeyedHashKind::device, request.device),
                        keyed_hash(*state.secret, KeyedHashKind::identity, request.identity),
                        keyed_hash(*state.secret, KeyedHashKind::address, request.address)};
  }
  if (!context.at_capacity.empty()) return refuse_at_capacity(context);
  if (auto obstacle = pick_best_seats(state, items, context.now, claim, decision.split))
    return obstacle;
  if (claim.is_season) price_season(state, request.season, claim);
  if (!request.types.empty()) USHER_TRY(give_types(state, request.types, request.staff, claim));
  USHER_TRY(price_order(state, request.adjustments, claim, decision.order, decision.adjustments,
                        decision.terms));
  decision.order.id = {request.order};
  decision.order.buyer = Name(request.buyer);

  return check_claim(state, claim, request.buyer, context.now);
}

// The money has not been taken yet, so a wrong amount is refused and not recorded.
Checked<void> take_at_counter(const State& state, const StoredShowing& first,
                              const ReportedPayment& report, OrderBooked& booked) {
  const OrderFacts& order = booked.order;
  booked.counter = true;
  if (!report.reference.empty()) {
    if (report.pays(order.total, order.currency)) return {};
    return refuse_in(first, Status::invalid_amount,
                     fmt::format("these tickets cost {} {}",
                                 format_amount(order.total, order.currency), order.currency.view()),
                     {.limit = "total", .allowed = static_cast<std::uint64_t>(order.total.minor)});
  }
  if (order.total == Amount{}) return {};
  booked.payment = Reference(counter_reference(order.id.uuid));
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
  OrderBooked booked{.fingerprint = fingerprint_of(request), .payment = Reference(request.payment)};
  if (const OrderHandle existing = state.orders.find({request.order})) {
    currency = currency_of(state, state.orders[existing]);
    return decide_resend(state, existing, request.buyer, booked.fingerprint, context.now);
  }
  Claim claim{.at_counter = request.counter};
  auto obstacle = draft_order(state, request, context, claim, booked);
  currency = booked.order.currency;
  if (obstacle) return *std::move(obstacle);
  // The shop's own adjustments make no ticket free, but a voucher does.
  Amount cost = booked.order.total;
  for (const msg::Adjustment& adjustment : request.adjustments)
    cost = cost - Amount{adjustment.amount};
  if (request.free_only && cost > Amount{}) {
    return refuse(Status::price_differs, fmt::format("these tickets cost {}: lock them and pay",
                                                     format_amount(cost, currency)));
  }
  const ReportedPayment report = report_of(request);
  if (request.counter) {
    USHER_TRY(take_at_counter(state, state.showings[claim.showings[0]], report, booked));
  } else if (!request.payment.empty() && !report.pays(booked.order.total, currency)) {
    return unmatched(state, report, currency, msg::RefundReason::wrong_amount, context);
  }
  if (!booked.payment.empty()) booked.source = report.source(context.caller);
  booked.visit = plan_visit(state, claim.showings, context.now);
  booked.order.items = std::move(claim.items);
  share_by_price(booked.order, amount_off(state, claim.voucher));
  return booked;
}

}  // namespace

Verdict decide(const State& state, const msg::Lock& request, const Context& context) {
  USHER_TRY(check_order_and_buyer(request));
  if (request.duration_ms < 0) return invalid("a lock's duration cannot be below zero");
  if (const OrderHandle existing = state.orders.find({request.order})) {
    return decide_resend(state, existing, request.buyer, fingerprint_of(request), context.now);
  }
  // The decision is large, so it is made where it is returned. With no argument it would be zeroed.
  Verdict verdict(std::in_place_type<Decision>, std::in_place_type<OrderLocked>, OrderFacts{});
  auto& locked = *std::get_if<OrderLocked>(std::get_if<Decision>(&verdict));
  Claim claim;
  if (auto obstacle = draft_order(state, request, context, claim, locked)) {
    verdict = *std::move(obstacle);
    return verdict;
  }

  locked.expires_at =
      context.now + lock_time_of(state, claim.showings, Duration(request.duration_ms));
  locked.fingerprint = fingerprint_of(request);
  locked.order.items = std::move(claim.items);
  share_by_price(locked.order, amount_off(state, claim.voucher));
  return verdict;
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
