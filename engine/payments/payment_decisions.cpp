#include "engine/payments/payment_decisions.hpp"

#include "engine/orders/order_changes.hpp"
#include "engine/orders/shares.hpp"
#include "engine/payments/refund_draft.hpp"
#include "engine/state.hpp"
#include "engine/visits/visits.hpp"

namespace usher::engine {
namespace {

// Lists the refund as due, unless it is of nothing.
Result<void> open_refund(State& state, Stamp stamp, const RefundFacts& facts,
                         Fingerprint fingerprint, const Name& by) {
  return state.ledger.add_refund({.sequence = stamp.sequence,
                                  .id = facts.id,
                                  .payment = facts.payment,
                                  .order = facts.order,
                                  .amount = facts.amount,
                                  .currency = facts.currency,
                                  .reason = facts.reason,
                                  .created_at = stamp.at,
                                  .settled_at = facts.amount == Amount{} ? stamp.at : Instant(),
                                  .by = by,
                                  .fingerprint = fingerprint,
                                  .showing = facts.showing,
                                  .lines = facts.lines,
                                  .kept = facts.kept,
                                  .reported_amount = facts.reported_amount});
}

// Finds the order of a refund, and notes on its tickets what is paid back for each.
Result<OrderHandle> charge_tickets(State& state, const OrderFacts& facts,
                                   const RefundFacts& refund) {
  auto handle = next_version(state, facts);
  if (!handle || refund.lines.empty()) return handle;
  StoredOrder& order = state.orders[*handle];
  OrderMoney money = money_of(order, balance_of(state, order).refunded);
  Amount sum;
  for (const RefundLine& line : refund.lines) {
    if (line.position >= money.size() || order.tickets[line.position].place != line.place) {
      return Error{"the order does not have the ticket to refund"};
    }
    money[line.position].refunded += line.amount;
    sum += line.amount;
  }
  if (sum != refund.amount) return Error{"a refund's lines do not add up to it"};
  store_money(order, money);
  USHER_TRY(check_total(order));
  return handle;
}

// Whoever was let in with a refunded ticket is still in its place.
Result<void> keep_used_off_sale(State& state, Stamp stamp, const StoredOrder& order,
                                const RefundFacts& refund) {
  for (const RefundLine& line : refund.lines) {
    if (!line.used) continue;
    Stock& stock = state.showings[order.parts[order.tickets[line.position].part].showing].stock;
    const bool done =
        line.place.is_seat()
            ? stock.set_pool(line.place, Pool::nobody, stamp.sequence)
            : line.taken &&
                  stock.set_capacity(line.place, stock.areas()[line.place.index()].capacity - 1,
                                     stamp.sequence);
    if (!done) return Error{"the place of a used ticket is not free"};
  }
  return {};
}

// 0.1.0 named a ticket by its place and price, and took an unscanned one of those that fit.
std::size_t position_of(const StoredOrder& order, ShowingHandle showing, const PricedPlace& which) {
  const StoredTicket* found = order.tickets.end();
  for (const StoredTicket& ticket : order.tickets) {
    if (ticket.refunded || ticket.place != which.place || ticket.price != which.price ||
        order.parts[ticket.part].showing != showing) {
      continue;
    }
    if (found == order.tickets.end() || (order.scan_of(*found) && !order.scan_of(ticket))) {
      found = &ticket;
    }
  }
  return found - order.tickets.begin();
}

Result<void> take_back_tickets(State& state, Stamp stamp, OrderHandle order,
                               const TicketsRefunded& decision) {
  for (const RefundLine& line : decision.refund.lines) {
    if (line.taken) USHER_TRY(take_back_ticket(state, order, line.position, stamp.sequence));
  }
  if (!decision.refund.lines.empty()) return {};
  for (const ShowingTickets& item : decision.refunded) {
    const ShowingHandle showing = state.showings.find(item.showing);
    for (const PricedPlace& ticket : item.tickets) {
      const std::size_t position = position_of(state.orders[order], showing, ticket);
      USHER_TRY(take_back_ticket(state, order, position, stamp.sequence));
    }
  }
  return {};
}

msg::Event with_source(msg::Event event, const PaymentSource& source) {
  source.describe(*event.payment);
  event.by = source.by();
  return event;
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

msg::Event with_refund(msg::Event event, const RefundFacts& refund) {
  event.refund = event_refund(refund);
  return event;
}

}  // namespace

Result<void> accept_payment(State& state, Stamp stamp, OrderHandle handle, const Name& reference,
                            const PaymentSource& source) {
  StoredOrder& order = state.orders[handle];
  USHER_TRY_LET(payment, state.ledger.add_payment({.reference = reference,
                                                   .order = order.id,
                                                   .amount = held_shares(order),
                                                   .currency = currency_of(state, order),
                                                   .received_at = stamp.at,
                                                   .accepted = true,
                                                   .source = source}));
  order.payment = payment;
  return {};
}

Result<void> apply(State& state, Stamp stamp, const OrderSold& decision) {
  USHER_TRY_LET(order, next_version(state, decision.order));
  USHER_TRY(move_order(state, order, OrderState::sold, {}, stamp.sequence));
  set_visit(state, order, decision.visit);
  return accept_payment(state, stamp, order, decision.payment, decision.source);
}

std::optional<msg::Event> event_of(const OrderSold& sold) {
  return with_payment(
      order_event(EventType::order_sold, sold.order, OrderState::sold, deadline_of(sold.visit)),
      sold.payment, sold.order.total, sold.source);
}

Result<void> apply(State& state, Stamp stamp, const OrderPaid& decision) {
  USHER_TRY_LET(handle, next_version(state, decision.order));
  StoredOrder& order = state.orders[handle];
  if (!awaits_money(order) || can_move(order.state, OrderState::sold) ||
      held_shares(order) != decision.amount) {
    return Error{"the order is no booking with that much to pay"};
  }
  // Nothing is paid for the tickets that were given back before.
  OrderMoney money = money_of(order);
  for (std::size_t at = 0; at < money.size(); ++at) {
    if (order.tickets[at].refunded) money[at] = {};
  }
  store_money(order, money);
  return accept_payment(state, stamp, handle, decision.payment, decision.source);
}

std::optional<msg::Event> event_of(const OrderPaid& paid) {
  return with_payment(order_event(EventType::order_paid, paid.order, paid.state, paid.expires_at),
                      paid.payment, paid.amount, paid.source);
}

Result<void> apply(State& state, Stamp stamp, const PaymentUnmatched& decision) {
  const RefundFacts& refund = decision.refund;
  USHER_TRY(state.ledger.add_payment({.reference = refund.payment,
                                      .order = refund.order,
                                      .amount = refund.amount,
                                      .currency = refund.currency,
                                      .received_at = stamp.at,
                                      .source = decision.source}));
  return open_refund(state, stamp, refund, {}, {});
}

std::optional<msg::Event> event_of(const PaymentUnmatched& unmatched) {
  const msg::EventRefund refund = event_refund(unmatched.refund);
  msg::Event event{.type = EventType::payment_unmatched, .refund = refund};
  event.payment = {refund.payment, refund.order, refund.amount, refund.currency};
  return with_source(std::move(event), unmatched.source);
}

Result<void> apply(State& state, Stamp stamp, const OrderRefunded& decision) {
  USHER_TRY_LET(order, charge_tickets(state, decision.order, decision.refund));
  USHER_TRY(move_order(state, order, OrderState::refunded, {}, stamp.sequence));
  USHER_TRY(keep_used_off_sale(state, stamp, state.orders[order], decision.refund));
  return open_refund(state, stamp, decision.refund, decision.fingerprint, decision.by);
}

std::optional<msg::Event> event_of(const OrderRefunded& refunded) {
  return with_refund(order_event(EventType::order_refunded, refunded.order, OrderState::refunded),
                     refunded.refund);
}

Result<void> apply(State& state, Stamp stamp, const TicketsRefunded& decision) {
  USHER_TRY_LET(order, charge_tickets(state, decision.order, decision.refund));
  USHER_TRY(take_back_tickets(state, stamp, order, decision));
  USHER_TRY(keep_used_off_sale(state, stamp, state.orders[order], decision.refund));
  set_visit(state, order, decision.visit);
  return open_refund(state, stamp, decision.refund, decision.fingerprint, decision.by);
}

std::optional<msg::Event> event_of(const TicketsRefunded& tickets) {
  msg::Event event = order_event(EventType::tickets_refunded, tickets.order, tickets.state,
                                 deadline_of(tickets.visit));
  event.order->removed_items = event_items(tickets.refunded);
  return with_refund(std::move(event), tickets.refund);
}

Result<void> apply(State& state, Stamp stamp, const RemainderRefunded& decision) {
  USHER_TRY_LET(order, charge_tickets(state, decision.order, decision.refund));
  if (state.orders[order].state != decision.state) return Error{"the order is in another state"};
  return open_refund(state, stamp, decision.refund, decision.fingerprint, decision.by);
}

std::optional<msg::Event> event_of(const RemainderRefunded& remainder) {
  return with_refund(order_event(EventType::remainder_refunded, remainder.order, remainder.state,
                                 remainder.expires_at),
                     remainder.refund);
}

Result<void> apply(State& state, Stamp stamp, const RefundSettled& decision) {
  std::optional<Settlement> settlement;
  if (decision.change) settlement = Settlement{std::string(decision.by), *decision.change};
  return state.ledger.settle(decision.refund.id, stamp.at, std::move(settlement));
}

std::optional<msg::Event> event_of(const RefundSettled& settled) {
  return with_refund({.type = EventType::refund_settled}, settled.refund);
}

Result<void> apply(State& state, Stamp /*stamp*/, const PaymentForgotten& decision) {
  return state.ledger.forget(decision.payment);
}

msg::Event with_payment(msg::Event event, const Name& reference, Amount amount,
                        const PaymentSource& source) {
  event.payment = {std::string(reference), event.order->order, amount.minor, event.order->currency,
                   true};
  return with_source(std::move(event), source);
}

}  // namespace usher::engine
