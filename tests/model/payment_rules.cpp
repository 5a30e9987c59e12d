#include "schemas/enums.hpp"
#include "tests/model/rules.hpp"

namespace usher::model {
namespace {

const msg::Refund& open_refund(World& world, Refund refund, Time now) {
  refund.details.created_at = now;
  if (refund.details.amount == 0) refund.details.settled_at = now;
  return world.refunds.emplace_back(refund).details;
}

std::vector<msg::Refund> refunds_where(const World& world, auto&& matches) {
  std::vector<msg::Refund> found;
  for (const Refund& refund : world.refunds) {
    if (matches(refund.details)) found.push_back(refund.details);
  }
  return found;
}

std::vector<msg::Refund> refunds_of(const World& world, const std::string& payment) {
  return refunds_where(world, [&](const msg::Refund& refund) { return refund.payment == payment; });
}

std::vector<std::string_view> why_not_sold(const World& world, const Order& order,
                                           const msg::Sell& request, Time now) {
  if (order.is_sold()) return {"second_payment"};
  if (!cancellations_of(world, order).empty()) return {"showing_cancelled"};
  if (!order.is_unpaid() && order.state != OrderState::expired) return {"order_ended"};
  std::vector<std::string_view> reasons;
  if (order.state == OrderState::expired) {
    reasons = names_of(world, obstacles_to(world, order, now));
    for (const Ticket& ticket : order.tickets) {
      if (world.showing(ticket.place.showing)->setting("late_payment") == "refund") {
        reasons.emplace_back("late_payment");
      }
    }
  }
  // A visit that is over is not sold, even to a lock that is live.
  Objections over;
  object_to_ended_visit(world.showings_of(order), now, over);
  if (!over.empty()) reasons.emplace_back("not_on_sale");
  if (request.amount != order.total() ||
      (!request.currency.empty() && request.currency != order.currency)) {
    reasons.emplace_back("wrong_amount");
  }
  return reasons;
}

// Marks the asked tickets in `order` and returns their price.
std::int64_t mark_refunded(const World& world, Order& order, const std::vector<msg::Item>& items,
                           Objections& objections) {
  std::int64_t price = 0;
  for (const Ticket& asked : tickets_for(world, items, objections)) {
    Ticket* held = nullptr;
    for (Ticket& ticket : order.tickets) {
      if (ticket.refunded || ticket.place != asked.place) continue;
      if (held == nullptr || (held->is_scanned() && !ticket.is_scanned())) held = &ticket;
    }
    if (held != nullptr) {
      held->refunded = true;
      price += held->price;
      continue;
    }
    const bool is_seat = asked.place.area.empty();
    objections.push_back({is_seat ? Status::unknown_seat : Status::invalid_quantity,
                          {.showing = asked.place.showing,
                           .plan_id = world.showing(asked.place.showing)->details.plan_id}});
    if (is_seat) objections.back().facts.seats = {asked.place.seat};
  }
  return price;
}

}  // namespace

std::vector<std::string_view> names_of(const World& world, const Objections& objections) {
  std::vector<std::string_view> names;
  for (const Refused& refused : objections) {
    if (refused.status == Status::not_on_sale &&
        world.showing(refused.facts.showing)->is_cancelled()) {
      names.emplace_back("showing_cancelled");
      continue;
    }
    if (refused.status == Status::busy) continue;
    if (refused.status == Status::rate_limited) {
      names.emplace_back("limit_exceeded");
      continue;
    }
    const bool no_sale =
        refused.status == Status::unknown_allocation || refused.status == Status::invalid_request;
    names.push_back(msg::name_of(no_sale ? Status::not_on_sale : refused.status));
  }
  return names;
}

void accept(World& world, Order& order, const std::string& payment, Time now) {
  order.payment = payment;
  world.payments.push_back({payment, order.id, order.total(), order.currency, now, true});
}

Expected repeat_payment(World& world, const msg::Payment& known, const msg::Sell& again) {
  const bool currency_agrees = again.currency.empty() || again.currency == known.currency ||
                               (known.currency == "XXX" && !known.accepted);
  if (known.order != again.order || known.amount != again.amount || !currency_agrees) {
    return only(Status::payment_reused);
  }
  if (const Order* archived = find_by(world.archived_orders, known.payment, &Order::payment)) {
    return describe(world, *archived);
  }
  if (known.accepted) return describe(world, *world.order(known.order));
  return Objections{{Status::refund_due, {.refund = refunds_of(world, known.payment).at(0)}}};
}

Expected pay_back(World& world, const msg::Sell& request, const std::string& currency,
                  const std::vector<std::string_view>& reasons, const Call& call,
                  const Objections& obstacles) {
  const auto unmatched = refunds_where(world, [&](const msg::Refund& refund) {
    return refund.settled_at == 0 && !world.payment(refund.payment)->accepted;
  });
  if (unmatched.size() >= call.limits.unmatched_payments) {
    return Objections{{Status::busy,
                       {.limit = "unmatched_payments",
                        .allowed = call.limits.unmatched_payments,
                        .retry_after_ms = 60'000}}};
  }
  if (request.amount == 0 && call.at_capacity) {
    return Objections{{Status::at_capacity, *call.at_capacity}};
  }
  const auto* refusal = std::get_if<msg::Refusal>(&call.reply.body);
  const msg::Refund chosen =
      refusal != nullptr && refusal->refund ? *refusal->refund : msg::Refund{};
  const bool reason_holds = std::ranges::count(reasons, msg::name_of(chosen.reason)) > 0;
  const msg::Payment& payment = world.payments.emplace_back(
      request.payment, request.order, request.amount,
      request.currency.empty() ? currency : request.currency, call.now, false);
  open_refund(world,
              {{chosen.refund, payment.payment, payment.order, payment.amount, payment.currency,
                reason_holds ? chosen.reason : *msg::enum_named<msg::RefundReason>(reasons[0])}},
              call.now);
  msg::Refund& made = world.refunds.back().details;
  for (const Refused& obstacle : obstacles) {
    const Showing* showing = world.showing(obstacle.facts.showing);
    if (made.reason == msg::RefundReason::showing_cancelled && showing != nullptr &&
        showing->is_cancelled() &&
        (made.showing.empty() || showing->details.name == chosen.showing)) {
      made.showing = showing->details.name;
    }
  }
  return repeat_payment(world, payment, request);
}

Expected expect(World& world, const msg::Sell& request, const Call& call) {
  if (const msg::Payment* known = world.payment(request.payment)) {
    return repeat_payment(world, *known, request);
  }
  Order* order = world.order(request.order);
  if (order == nullptr) return pay_back(world, request, "XXX", {"unknown_order"}, call);
  if (const auto reasons = why_not_sold(world, *order, request, call.now); !reasons.empty()) {
    return pay_back(world, request, order->currency, reasons, call,
                    cancellations_of(world, *order));
  }
  accept(world, *order, request.payment, call.now);
  order->move_to(OrderState::sold, call.now);
  begin_sold_life(world, *order, call.now);
  return describe(world, *order);
}

Expected expect(World& world, const msg::RefundOrder& request, const Call& call) {
  if (const Refund* known = world.refund(request.refund)) {
    if (known->request != request) return only(Status::refund_id_reused);
    return known->details;
  }
  Order* order = world.order(request.order);
  if (order == nullptr) return only(Status::unknown_order);
  if (order->state != OrderState::sold) return refuse_in_state(*order);
  if (archive_of(world, *order) != nullptr) return only(Status::wrong_state);

  Order changed = *order;
  Objections objections;
  const std::int64_t price =
      request.items.empty() ? 0 : mark_refunded(world, changed, request.items, objections);
  const bool whole =
      request.items.empty() || std::ranges::all_of(changed.tickets, &Ticket::refunded);
  const msg::Order before = describe(world, *order);
  const std::int64_t left = before.paid - before.refunded;
  const std::int64_t amount = request.amount.value_or(whole ? left : std::min(price, left));
  if (amount < 0 || amount > left) objections.push_back({Status::invalid_amount});
  if (!objections.empty()) return objections;

  if (whole) {
    order->move_to(OrderState::refunded, call.now);
  } else {
    go_on_with_fewer(world, *order = changed, call.now);
  }
  return open_refund(world,
                     {{request.refund, order->payment, order->id, amount, order->currency,
                       msg::RefundReason::requested, 0, 0, call.caller},
                      request},
                     call.now);
}

Expected expect(World& world, const msg::SettleRefund& request, const Call& call) {
  Refund* refund = world.refund(request.refund);
  if (refund == nullptr) return only(Status::unknown_refund);
  if (refund->details.settled_at == 0) refund->details.settled_at = call.now;
  return refund->details;
}

Expected expect(World& world, const msg::ListRefunds& request, const Call& call) {
  auto all = refunds_where(world, [&](const msg::Refund& refund) {
    return (request.include_settled || refund.settled_at == 0) &&
           (request.showing.empty() || refund.showing == request.showing);
  });
  return first_page(&msg::RefundPage::refunds, std::move(all), request.limit, call);
}

Expected expect(World& world, const msg::GetPayment& request, const Call& /*call*/) {
  const msg::Payment* known = world.payment(request.payment);
  if (known == nullptr) return only(Status::unknown_payment);
  msg::Payment payment = *known;
  payment.refunds = refunds_of(world, request.payment);
  return payment;
}

}  // namespace usher::model
