#include "tests/model/timer_steps.hpp"

#include "tests/model/closing_steps.hpp"
#include "tests/model/rules.hpp"

namespace usher::model {
namespace {

Order* overdue_order(World& world, const engine::OrderFacts& facts, const Step& step) {
  Order* order = world.order(facts.id.uuid);
  return order != nullptr && order->is_overdue(to_ms(step.now)) ? order : nullptr;
}

bool was_served_until_deadline(const Order& order, const Step& step) {
  return to_ms(step.serving_since) < order.expires_at;
}

bool stayed_away(const Order& order, const Step& step) {
  return order.state == OrderState::sold && order.visit->had_whole_time &&
         was_served_until_deadline(order, step);
}

}  // namespace

Result<void> follow_timer(World& world, const engine::OrderExpired& expired, const Step& step) {
  Order* order = overdue_order(world, expired.order, step);
  if (order == nullptr || !order->is_unpaid())
    return Error{"an order expired that was not overdue"};
  if (was_served_until_deadline(*order, step)) {
    note_offence(world, *order, "abandon", to_ms(step.now));
  }
  order->move_to(OrderState::expired, to_ms(step.now));
  return {};
}

Result<void> follow_timer(World& world, const engine::OrderNoShow& missed, const Step& step) {
  Order* order = overdue_order(world, missed.order, step);
  if (order == nullptr || !stayed_away(*order, step)) {
    return Error{"a buyer was called a no-show who had come, or did not have the whole time to"};
  }
  end_visit(*order, OrderState::no_show, order->expires_at, to_ms(step.now));
  note_offence(world, *order, "no_show", to_ms(step.now));
  return {};
}

Result<void> follow_timer(World& world, const engine::OrderCompleted& over, const Step& step) {
  Order* order = overdue_order(world, over.order, step);
  if (order == nullptr || !order->visit || stayed_away(*order, step)) {
    return Error{"a visit was completed before its time, or in place of a no-show"};
  }
  end_visit(*order, OrderState::completed, order->expires_at, to_ms(step.now));
  return {};
}

Result<void> follow_timer(World& world, const engine::OrderReminded& reminded, const Step& step) {
  Order* order = world.order(reminded.order.id.uuid);
  if (order == nullptr || !order->is_owed_reminder(to_ms(step.now))) {
    return Error{"a reminder came early, twice, or after its deadline"};
  }
  order->remind_at = 0;
  return {};
}

Result<void> follow_timer(World& world, const engine::OrderForgotten& forgotten, const Step& step) {
  // What fell due while memory was short may be cleared after it has ceased to be.
  const Time due_if_ended_by =
      std::max(to_ms(step.now) - 60 * kMinute, world.memory_short_at - kMinute);
  const auto erased = std::erase_if(world.orders, [&](const Order& order) {
    return order.id == forgotten.order.uuid &&
           (order.changed_at <= due_if_ended_by || is_in_filed_showing(world, order)) &&
           (order.state == OrderState::released || order.state == OrderState::expired);
  });
  if (erased != 1) return Error{"an order was forgotten that had to be kept"};
  return {};
}

Result<void> follow_timer(World& world, const engine::PaymentForgotten& forgotten,
                          const Step& step) {
  const std::string reference(forgotten.payment);
  const auto is_old = [&](Time time) { return time + kMinute * 60 * 24 * 30 <= to_ms(step.now); };
  const auto archived = std::erase_if(world.archived_orders, [&](const Order& order) {
    return order.payment == reference && is_old(order.changed_at);
  });
  const auto erased = std::erase_if(world.payments, [&](const msg::Payment& payment) {
    return payment.payment == reference && (!payment.accepted || archived == 1);
  });
  std::erase_if(world.refunds, [&](const Refund& refund) {
    return refund.details.payment == reference && refund.details.settled_at != 0 &&
           is_old(refund.details.settled_at);
  });
  if (erased != 1 || world.refunded(reference) != 0) {
    return Error{"a payment was forgotten that had to be kept"};
  }
  return {};
}

}  // namespace usher::model
