#include "engine/orders/order_decisions.hpp"

#include "engine/orders/order_changes.hpp"
#include "engine/orders/shares.hpp"
#include "engine/payments/payment_decisions.hpp"
#include "engine/state.hpp"
#include "engine/visits/visit_decisions.hpp"

namespace usher::engine {
namespace {

Result<OrderHandle> open_order(State& state, Stamp stamp, const auto& decision, OrderState first,
                               Instant deadline) {
  StoredOrder order{.id = decision.order.id,
                    .deadline = deadline,
                    .created = stamp,
                    .fingerprint = decision.fingerprint,
                    .state = first,
                    .split = decision.split};
  if (!decision.adjustments.empty()) order.need_extras().adjustments = decision.adjustments;
  if (!decision.allocation.empty()) order.need_extras().allocation = decision.allocation;
  if (decision.marks) order.need_extras().marks = *decision.marks;
  USHER_TRY(give_tickets(state, order, decision.order.items));
  return add_order(state, std::move(order), decision.order.buyer, stamp.sequence);
}

Result<void> end_order(State& state, Stamp stamp, const OrderFacts& facts, OrderState last) {
  const auto order = next_version(state, facts);
  USHER_TRY(order);
  return move_order(state, *order, last, {is_abandoned(last) ? stamp.at : Instant()},
                    stamp.sequence);
}

}  // namespace

OrderFacts facts_of(const State& state, const StoredOrder& order) {
  OrderFacts facts{.id = order.id,
                   .version = order.version,
                   .buyer = Name(state.orders.buyer_of(order)),
                   .total = order.total(),
                   .currency = currency_of(state, order)};
  for (const Part& part : order.parts) {
    const ShowingDetails& showing = state.showings[part.showing].details;
    ShowingTickets& item = facts.items.emplace_back();
    item.showing = showing.name;
    item.plan_id = showing.plan_id;
  }
  const OrderMoney money = money_of(order);
  for (std::size_t at = 0; at < money.size(); ++at) {
    const StoredTicket& ticket = order.tickets[at];
    if (ticket.refunded) continue;
    facts.items[ticket.part].tickets.push_back({ticket.place, ticket.price, money[at].share});
  }
  return facts;
}

OrderFacts next_facts(const State& state, const StoredOrder& order) {
  OrderFacts facts = facts_of(state, order);
  ++facts.version;
  return facts;
}

Result<void> apply(State& state, Stamp stamp, const OrderLocked& decision) {
  USHER_TRY(open_order(state, stamp, decision, OrderState::locked, decision.expires_at));
  return {};
}

Result<void> apply(State& state, Stamp stamp, const OrderBooked& decision) {
  const auto order = open_order(state, stamp, decision, OrderState::sold, {});
  USHER_TRY(order);
  set_visit(state, *order, decision.visit);
  if (decision.counter) state.orders[*order].need_extras().counter = true;
  if (decision.payment.empty()) return {};
  return accept_payment(state, stamp, *order, decision.payment, decision.source);
}

Result<void> apply(State& state, Stamp /*stamp*/, const OrderRenewed& decision) {
  const auto handle = next_version(state, decision.order);
  USHER_TRY(handle);
  const StoredOrder& order = state.orders[*handle];
  if (order.state != OrderState::locked || decision.expires_at <= order.deadline) {
    return Error{"the order is not a lock that this would lengthen"};
  }
  state.orders.set_state(*handle, OrderState::locked, {decision.expires_at});
  return {};
}

Result<void> apply(State& state, Stamp stamp, const OrderCheckedOut& decision) {
  const auto handle = next_version(state, decision.order);
  USHER_TRY(handle);
  StoredOrder& order = state.orders[*handle];
  if (!decision.adjustments.empty())
    order.need_extras().checkout_adjustments = decision.adjustments;
  // The total is now fixed, and is shared by price again whatever swaps have done.
  if (order.extras) order.extras->money = {};
  USHER_TRY(check_total(order));
  return move_order(state, *handle, OrderState::awaiting_payment, decision.timing, stamp.sequence);
}

Result<void> apply(State& state, Stamp stamp, const OrderReleased& decision) {
  return end_order(state, stamp, decision.order, OrderState::released);
}

Result<void> apply(State& state, Stamp stamp, const OrderExpired& decision) {
  if (decision.strike) state.strikes.put(decision.order.buyer, *decision.strike);
  return end_order(state, stamp, decision.order, OrderState::expired);
}

Result<void> apply(State& state, Stamp stamp, const OrderCancelled& decision) {
  return end_order(state, stamp, decision.order, OrderState::cancelled);
}

Result<void> apply(State& state, Stamp /*stamp*/, const OrderForgotten& decision) {
  const OrderHandle order = state.orders.find(decision.order);
  if (!order || !is_abandoned(state.orders[order].state)) {
    return Error{"the order to forget is not an abandoned one"};
  }
  remove_order(state, order);
  return {};
}

Result<void> apply(State& state, Stamp /*stamp*/, const OrderReminded& decision) {
  const OrderHandle handle = state.orders.find(decision.order.id);
  const StoredOrder* order = handle ? &state.orders[handle] : nullptr;
  if (order == nullptr || !order->extras || !order->extras->reminder) {
    return Error{"the order has no reminder to come"};
  }
  state.orders.set_state(handle, order->state, {order->deadline});
  return {};
}

}  // namespace usher::engine
