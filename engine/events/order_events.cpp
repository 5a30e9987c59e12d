// Events about orders, tickets and money.

#include <algorithm>

#include "engine/events/publish.hpp"

namespace usher::engine {
namespace {

// One item for the seats of each showing and one for each of its areas, as in an order.
std::vector<msg::EventItem> event_items(const TicketsByShowing& showings) {
  std::vector<msg::EventItem> items;
  for (const ShowingTickets& showing : showings) {
    const auto first = std::ssize(items);
    for (const auto& [place, price, share] : showing.tickets) {
      const auto area = place.is_seat() ? std::nullopt : std::optional(place.index());
      auto item =
          std::ranges::find(items.begin() + first, items.end(), area, &msg::EventItem::area);
      if (item == items.end()) {
        item = items.insert(item, {.showing = std::string(showing.showing),
                                   .plan_id = static_cast<std::uint32_t>(showing.plan_id),
                                   .area = area});
      }
      if (place.is_seat()) item->seats.push_back(place.index());
      item->prices.push_back(price.minor);
      if (share) item->shares.push_back(share->minor);
      ++item->quantity;
    }
  }
  return items;
}

// The tickets whose places `others` lacks, in the showings that both have.
TicketsByShowing tickets_apart(const TicketsByShowing& tickets, const TicketsByShowing& others) {
  TicketsByShowing apart;
  for (const ShowingTickets& showing : tickets) {
    const auto other = std::ranges::find(others, showing.showing, &ShowingTickets::showing);
    if (other == others.end()) continue;
    auto& left = apart.emplace_back(showing).tickets;
    for (const PricedPlace& ticket : other->tickets) {
      const auto kept = std::ranges::find(left, ticket.place, &PricedPlace::place);
      if (kept != left.end()) left.erase(kept);
    }
  }
  return apart;
}

msg::EventOrder event_order(const OrderFacts& facts, OrderState state, Instant expires_at = {},
                            const std::vector<StoredAdjustment>& added = {}) {
  msg::EventOrder order{.order = facts.id.uuid,
                        .state = state,
                        .version = facts.version,
                        .buyer = std::string(facts.buyer),
                        .items = event_items(facts.items),
                        .total = facts.total.minor,
                        .currency = std::string(facts.currency),
                        .expires_at = to_ms(expires_at)};
  for (const auto& [label, amount] : added)
    order.added_adjustments.push_back({label, amount.minor});
  return order;
}

msg::Event with_payment(msg::Event event, msg::EventPayment payment, const PaymentSource& source) {
  source.describe(payment);
  event.payment = std::move(payment);
  event.by = source.by();
  return event;
}

msg::EventPayment accepted_payment(const Name& payment, const OrderFacts& order, Amount amount) {
  return {std::string(payment), order.id.uuid, amount.minor, std::string(order.currency), true};
}

msg::EventRefund event_refund(const RefundFacts& refund) {
  return {.refund = refund.id.uuid,
          .payment = std::string(refund.payment),
          .order = refund.order.uuid,
          .amount = refund.amount.minor,
          .currency = std::string(refund.currency),
          .reason = refund.reason,
          .tickets = describe_lines(refund.lines),
          .kept = refund.kept.minor,
          .asked = refund.asked,
          .reported_amount = refund.reported_amount};
}

Instant deadline_of(const std::optional<VisitPlan>& visit) {
  return visit ? visit->timing.expires_at : Instant();
}

msg::Event ticket_event(EventType type, const TicketFacts& facts) {
  return {.type = type,
          .order = event_order(facts.order, facts.state, facts.expires_at),
          .items = event_items({facts.ticket})};
}

}  // namespace

Published publish(const OrderLocked& locked) {
  return msg::Event{.type = EventType::order_locked,
                    .order = event_order(locked.order, OrderState::locked, locked.expires_at,
                                         locked.adjustments)};
}

Published publish(const OrderBooked& booked) {
  msg::Event event{.type = EventType::order_booked,
                   .order = event_order(booked.order, OrderState::sold, deadline_of(booked.visit),
                                        booked.adjustments)};
  if (booked.payment.empty()) return event;
  return with_payment(std::move(event),
                      accepted_payment(booked.payment, booked.order, booked.order.total),
                      booked.source);
}

Published publish(const OrderRenewed& renewed) {
  return msg::Event{.type = EventType::order_renewed,
                    .order = event_order(renewed.order, OrderState::locked, renewed.expires_at)};
}

Published publish(const OrderCheckedOut& checkout) {
  return msg::Event{.type = EventType::order_checked_out,
                    .order = event_order(checkout.order, OrderState::awaiting_payment,
                                         checkout.timing.expires_at, checkout.adjustments)};
}

Published publish(const OrderReleased& released) {
  return msg::Event{.type = EventType::order_released,
                    .order = event_order(released.order, OrderState::released)};
}

Published publish(const OrderExpired& expired) {
  return msg::Event{.type = EventType::order_expired,
                    .order = event_order(expired.order, OrderState::expired)};
}

Published publish(const OrderCancelled& cancelled) {
  return msg::Event{.type = EventType::order_cancelled,
                    .order = event_order(cancelled.order, OrderState::cancelled)};
}

Published publish(const OrderSwapped& swapped) {
  msg::EventOrder order = event_order(swapped.order, swapped.state, swapped.expires_at);
  if (swapped.adjustment != Amount{}) {
    order.added_adjustments = {{std::string(kSwapLabel), swapped.adjustment.minor}};
  }
  order.removed_items = event_items(tickets_apart(swapped.replaced, swapped.order.items));
  order.added_items = event_items(tickets_apart(swapped.order.items, swapped.replaced));
  return msg::Event{.type = EventType::order_swapped, .order = std::move(order)};
}

Published publish(const OrderSold& sold) {
  return with_payment({.type = EventType::order_sold,
                       .order = event_order(sold.order, OrderState::sold, deadline_of(sold.visit))},
                      accepted_payment(sold.payment, sold.order, sold.order.total), sold.source);
}

Published publish(const OrderPaid& paid) {
  return with_payment({.type = EventType::order_paid,
                       .order = event_order(paid.order, paid.state, paid.expires_at)},
                      accepted_payment(paid.payment, paid.order, paid.amount), paid.source);
}

Published publish(const PaymentUnmatched& unmatched) {
  const msg::EventRefund refund = event_refund(unmatched.refund);
  return with_payment({.type = EventType::payment_unmatched, .refund = refund},
                      {refund.payment, refund.order, refund.amount, refund.currency},
                      unmatched.source);
}

Published publish(const OrderRefunded& refunded) {
  return msg::Event{.type = EventType::order_refunded,
                    .order = event_order(refunded.order, OrderState::refunded),
                    .refund = event_refund(refunded.refund)};
}

Published publish(const TicketsRefunded& tickets) {
  msg::EventOrder order = event_order(tickets.order, tickets.state, deadline_of(tickets.visit));
  order.removed_items = event_items(tickets.refunded);
  return msg::Event{.type = EventType::tickets_refunded,
                    .order = std::move(order),
                    .refund = event_refund(tickets.refund)};
}

Published publish(const RemainderRefunded& remainder) {
  return msg::Event{.type = EventType::remainder_refunded,
                    .order = event_order(remainder.order, remainder.state, remainder.expires_at),
                    .refund = event_refund(remainder.refund)};
}

Published publish(const RefundSettled& settled) {
  return msg::Event{.type = EventType::refund_settled, .refund = event_refund(settled.refund)};
}

Published publish(const OrderReminded& reminded) {
  return msg::Event{.type = is_unpaid(reminded.state) ? EventType::payment_reminder
                                                      : EventType::check_in_reminder,
                    .order = event_order(reminded.order, reminded.state, reminded.expires_at)};
}

Published publish(const OrderCheckedIn& arrival) {
  return msg::Event{.type = EventType::order_checked_in,
                    .order = event_order(arrival.order, OrderState::checked_in, arrival.ends_at)};
}

Published publish(const OrderSteppedOut& away) {
  return msg::Event{.type = EventType::order_stepped_out,
                    .order = event_order(away.order, OrderState::away, away.timing.expires_at)};
}

Published publish(const OrderCompleted& completed) {
  return msg::Event{.type = EventType::order_completed,
                    .order = event_order(completed.order, OrderState::completed)};
}

Published publish(const OrderNoShow& absent) {
  return msg::Event{.type = EventType::order_no_show,
                    .order = event_order(absent.order, OrderState::no_show)};
}

Published publish(const TicketScanned& scanned) {
  return ticket_event(EventType::ticket_scanned, scanned.facts);
}

Published publish(const TicketUnscanned& unscanned) {
  return ticket_event(EventType::ticket_unscanned, unscanned.facts);
}

Published publish(const TicketReissued& reissued) {
  return ticket_event(EventType::ticket_reissued, reissued.facts);
}

}  // namespace usher::engine
