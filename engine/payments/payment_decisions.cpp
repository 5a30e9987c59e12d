#include "engine/payments/payment_decisions.hpp"

#include "engine/orders/order_changes.hpp"
#include "engine/state.hpp"
#include "engine/visits/visit_decisions.hpp"

namespace usher::engine {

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
                                  .showing = facts.showing});
}

Result<void> accept_payment(State& state, Stamp stamp, OrderHandle handle, const Name& reference) {
  Order& order = state.orders[handle];
  order.need_extras().payment = reference;
  return state.ledger.add_payment({.reference = reference,
                                   .order = order.id,
                                   .amount = order.total(),
                                   .currency = currency_of(state, order),
                                   .received_at = stamp.at,
                                   .accepted = true});
}

Result<void> apply(State& state, Stamp stamp, const OrderSold& decision) {
  const auto order = next_version(state, decision.order);
  USHER_TRY(order);
  USHER_TRY(move_order(state, *order, OrderState::sold, {}, stamp.sequence));
  set_visit(state, *order, decision.visit);
  return accept_payment(state, stamp, *order, decision.payment);
}

Result<void> apply(State& state, Stamp stamp, const PaymentUnmatched& decision) {
  const RefundFacts& refund = decision.refund;
  USHER_TRY(state.ledger.add_payment({.reference = refund.payment,
                                      .order = refund.order,
                                      .amount = refund.amount,
                                      .currency = refund.currency,
                                      .received_at = stamp.at}));
  return open_refund(state, stamp, refund, {}, {});
}

Result<void> apply(State& state, Stamp stamp, const OrderRefunded& decision) {
  const auto order = next_version(state, decision.order);
  USHER_TRY(order);
  USHER_TRY(move_order(state, *order, OrderState::refunded, {}, stamp.sequence));
  return open_refund(state, stamp, decision.refund, decision.fingerprint, decision.by);
}

Result<void> apply(State& state, Stamp stamp, const TicketsRefunded& decision) {
  const auto order = next_version(state, decision.order);
  USHER_TRY(order);
  for (const ShowingTickets& item : decision.refunded) {
    const ShowingHandle showing = state.showings.find(item.showing);
    for (const PricedPlace& ticket : item.tickets) {
      USHER_TRY(take_back_ticket(state, *order, showing, ticket, stamp.sequence));
    }
  }
  set_visit(state, *order, decision.visit);
  return open_refund(state, stamp, decision.refund, decision.fingerprint, decision.by);
}

Result<void> apply(State& state, Stamp stamp, const RefundSettled& decision) {
  return state.ledger.settle(decision.refund.id, stamp.at);
}

Result<void> apply(State& state, Stamp /*stamp*/, const PaymentForgotten& decision) {
  return state.ledger.forget(decision.payment);
}

}  // namespace usher::engine
