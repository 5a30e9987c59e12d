#include "tests/model/closing_steps.hpp"

#include "tests/model/selling/selling.hpp"

namespace usher::model {
namespace {

Showing* showing_named(World& world, std::string_view name) {
  return world.showing(std::string(name));
}

// All the order's tickets for the showing, of which it gives up those that it holds.
RefundedTickets tickets_in(const Order& order, const Showing& showing) {
  RefundedTickets tickets;
  for (const Ticket& ticket : order.tickets) {
    if (ticket.place.showing != showing.details.name) continue;
    tickets[&ticket] = order.is_sold() && !ticket.refunded;
  }
  return tickets;
}

// Of the engine's refund it takes only the id, the order and the showing, and compares the amount.
Result<void> refund_for_showing(World& world, const engine::RefundFacts& made, const Step& step) {
  const Time now = to_ms(step.now);
  Order* order = world.order(made.order.uuid);
  const Showing* showing = showing_named(world, made.showing);
  if (order == nullptr || showing == nullptr || !showing->is_cancelled() ||
      !order->is_in(showing->details.name)) {
    return Error{"an order was refunded though its showing is not cancelled"};
  }
  const RefundedTickets tickets = tickets_in(*order, *showing);
  const std::int64_t amount = usual_refund(*order, tickets);
  if (amount != made.total().minor) return Error{"a cancelled showing refunded the wrong amount"};
  const bool has_arrived = order->has_arrived();
  const msg::Refund refund = make_refund(world, *order, tickets,
                                         {{.amount = amount,
                                           .reason = msg::RefundReason::showing_cancelled,
                                           .by = showing->cancelled_by,
                                           .showing = showing->details.name}},
                                         ids_in(made), now);
  if (refund.tickets.empty()) return Error{"an order was refunded that was owed nothing"};
  if (has_arrived && !order->has_arrived()) return Error{"a visit under way was refunded whole"};
  return {};
}

Result<void> refund_for_resale(World& world, const engine::RefundFacts& made, const Step& step) {
  Order* order = world.order(made.order.uuid);
  if (order == nullptr) return Error{"a resale was paid out to an unknown order"};
  RefundedTickets tickets;
  for (const Ticket& ticket : order->tickets) {
    if (ticket.given_back == GivenBack::resold) tickets[&ticket] = false;
  }
  const std::int64_t amount = usual_refund(*order, tickets);
  if (tickets.empty() || amount != made.total().minor) {
    return Error{"a ticket was paid out that has not resold, or with the wrong amount"};
  }
  make_refund(world, *order, tickets, {{.amount = amount, .reason = msg::RefundReason::resold}},
              ids_in(made), to_ms(step.now));
  return {};
}

}  // namespace

std::vector<Uuid> ids_in(const engine::RefundFacts& made) {
  std::vector<Uuid> ids{made.id.uuid};
  for (const engine::RefundPart& part : made.further) ids.push_back(part.id.uuid);
  return ids;
}

bool is_in_filed_showing(const World& world, const Order& order) {
  return std::ranges::any_of(world.showings_of(order),
                             [](const Showing* each) { return each->details.archive != 0; });
}

Result<void> follow_closing(World& world, const engine::OrderReleased& released, const Step& step) {
  Order* order = world.order(released.order.id.uuid);
  if (order == nullptr || !order->is_unpaid() || cancellations_of(world, *order).empty()) {
    return Error{"an order was released though none of its showings is cancelled"};
  }
  move_order(world, *order, OrderState::released, to_ms(step.now));
  return {};
}

Result<void> follow_closing(World& world, const engine::OrderCompleted& ended, const Step& step) {
  Order* order = world.order(ended.order.id.uuid);
  if (order == nullptr || !order->has_arrived() ||
      !std::ranges::all_of(world.showings_held_by(*order), &Showing::is_cancelled)) {
    return Error{"a visit was ended before its time"};
  }
  end_visit(world, *order, OrderState::completed, to_ms(step.now), to_ms(step.now));
  return {};
}

Result<void> follow_closing(World& world, const engine::OrderRefunded& made, const Step& step) {
  return refund_for_showing(world, made.refund, step);
}

Result<void> follow_closing(World& world, const engine::TicketsRefunded& made, const Step& step) {
  return refund_for_showing(world, made.refund, step);
}

Result<void> follow_closing(World& world, const engine::RemainderRefunded& made, const Step& step) {
  if (made.refund.reason == msg::RefundReason::resold) {
    return refund_for_resale(world, made.refund, step);
  }
  return refund_for_showing(world, made.refund, step);
}

Result<void> follow_closing(World& world, const engine::ShowingWoundUp& done, const Step& step) {
  Showing& showing = *showing_named(world, done.showing);
  const auto held = world.count_tickets([&](const Order& order, const Place& place) {
    return order.is_live() && place.showing == showing.details.name;
  });
  if (!showing.is_cancelled() || showing.details.wound_up_at != 0 || held > 0) {
    return Error{"a showing was called wound up while orders still hold it"};
  }
  showing.details.wound_up_at = to_ms(step.now);
  for (const Order& order : world.orders) {
    const RefundedTickets tickets = tickets_in(order, showing);
    if (usual_refund(order, tickets) > 0) {
      return Error{"money was kept for a showing that is cancelled"};
    }
    for (const auto& [ticket, taken] : tickets) {
      if (ticket->given_back == GivenBack::no) continue;
      return Error{"a ticket is still given back for a showing that is cancelled"};
    }
  }
  return {};
}

Result<void> follow_closing(World& world, const engine::ShowingFiled& filed, const Step& step) {
  Showing& showing = *showing_named(world, filed.showing);
  if (showing.frozen_by == 0 || showing.frozen_by > step.filed_through) {
    return Error{"a showing was called filed before its file was written"};
  }
  showing.details.archive = showing.frozen_by;
  showing.details.archived_at = to_ms(step.now);
  return {};
}

Result<void> follow_closing(World& world, const engine::OrderArchived& dropped, const Step&) {
  const Uuid id = dropped.order.uuid;
  Order* order = world.order(id);
  const Showing* home = order == nullptr ? nullptr : archive_of(world, *order);
  if (home == nullptr || home->details.archive == 0) {
    return Error{"an order was dropped that is in no archive"};
  }
  if (order->voucher != 0) {
    world.vouchers[order->voucher - 1].archived_uses[order->voucher_user] += uses_held_by(*order);
  }
  if (!order->payment.empty()) world.archived_orders.push_back(*order);
  std::erase_if(world.refunds, [&](const Refund& refund) {
    return refund.details.order == id && refund.details.payment.empty();
  });
  std::erase_if(world.orders, [&](const Order& each) { return each.id == id; });
  return {};
}

Result<void> follow_closing(World& world, const engine::ShowingArchived& done, const Step&) {
  Showing& showing = *showing_named(world, done.showing);
  const auto belongs = [&](const Order& order) { return archive_of(world, order) == &showing; };
  if (showing.details.archive == 0 || std::ranges::any_of(world.orders, belongs)) {
    return Error{"a showing was called archived while its orders are in memory"};
  }
  showing.archived = true;
  return {};
}

}  // namespace usher::model
