#include "engine/orders/order_decisions.hpp"

#include "engine/orders/order_changes.hpp"
#include "engine/orders/shares.hpp"
#include "engine/payments/payment_decisions.hpp"
#include "engine/state.hpp"
#include "engine/visits/visits.hpp"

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
  if (decision.marks) order.set_hashes(*decision.marks);
  USHER_TRY(give_tickets(state, order, decision.order.items));
  return add_order(state, std::move(order), decision.order.buyer, stamp.sequence);
}

Result<void> end_order(State& state, Stamp stamp, const OrderFacts& facts, OrderState last) {
  USHER_TRY_LET(order, next_version(state, facts));
  return move_order(state, order, last, {is_abandoned(last) ? stamp.at : Instant()},
                    stamp.sequence);
}

}  // namespace

OrderHandle order_of(const State& state, const OrderFacts& facts) {
  if (!facts.handle) return state.orders.find(facts.id);
  return state.orders[facts.handle].id == facts.id ? facts.handle : OrderHandle{};
}

OrderFacts facts_of(const State& state, const StoredOrder& order) {
  OrderFacts facts{.id = order.id,
                   .version = order.version,
                   .buyer = Name(state.orders.buyer_of(order)),
                   .total = order.total(),
                   .currency = currency_of(state, order),
                   .handle = order.handle};
  for (const Part& part : order.parts) {
    const ShowingDetails& showing = state.showings[part.showing].details;
    ShowingTickets& item = facts.items.emplace_back();
    item.showing = showing.name;
    item.plan_id = showing.plan_id;
    item.handle = part.showing;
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

std::optional<msg::Event> event_of(const OrderLocked& locked) {
  return order_event(EventType::order_locked, locked.order, OrderState::locked, locked.expires_at,
                     locked.adjustments);
}

Result<void> apply(State& state, Stamp stamp, const OrderBooked& decision) {
  USHER_TRY_LET(order, open_order(state, stamp, decision, OrderState::sold, {}));
  set_visit(state, order, decision.visit);
  state.orders[order].counter = decision.counter;
  if (decision.payment.empty()) return {};
  return accept_payment(state, stamp, order, decision.payment, decision.source);
}

std::optional<msg::Event> event_of(const OrderBooked& booked) {
  msg::Event event = order_event(EventType::order_booked, booked.order, OrderState::sold,
                                 deadline_of(booked.visit), booked.adjustments);
  if (booked.payment.empty()) return event;
  return with_payment(std::move(event), booked.payment, booked.order.total, booked.source);
}

Result<void> apply(State& state, Stamp /*stamp*/, const OrderRenewed& decision) {
  USHER_TRY_LET(handle, next_version(state, decision.order));
  const StoredOrder& order = state.orders[handle];
  if (order.state != OrderState::locked || decision.expires_at <= order.deadline) {
    return Error{"the order is not a lock that this would lengthen"};
  }
  state.orders.set_state(handle, OrderState::locked, {decision.expires_at});
  return {};
}

std::optional<msg::Event> event_of(const OrderRenewed& renewed) {
  return order_event(EventType::order_renewed, renewed.order, OrderState::locked,
                     renewed.expires_at);
}

Result<void> apply(State& state, Stamp stamp, const OrderCheckedOut& decision) {
  USHER_TRY_LET(handle, next_version(state, decision.order));
  StoredOrder& order = state.orders[handle];
  if (!decision.adjustments.empty())
    order.need_extras().checkout_adjustments = decision.adjustments;
  // The total is now fixed, and is shared by price again whatever swaps have done.
  if (order.extras) order.extras->money = {};
  USHER_TRY(check_total(order));
  return move_order(state, handle, OrderState::awaiting_payment, decision.timing, stamp.sequence);
}

std::optional<msg::Event> event_of(const OrderCheckedOut& checkout) {
  return order_event(EventType::order_checked_out, checkout.order, OrderState::awaiting_payment,
                     checkout.timing.expires_at, checkout.adjustments);
}

Result<void> apply(State& state, Stamp stamp, const OrderReleased& decision) {
  return end_order(state, stamp, decision.order, OrderState::released);
}

std::optional<msg::Event> event_of(const OrderReleased& released) {
  return order_event(EventType::order_released, released.order, OrderState::released);
}

Result<void> apply(State& state, Stamp stamp, const OrderExpired& decision) {
  if (decision.strike) state.strikes.put(decision.order.buyer, *decision.strike);
  return end_order(state, stamp, decision.order, OrderState::expired);
}

std::optional<msg::Event> event_of(const OrderExpired& expired) {
  return order_event(EventType::order_expired, expired.order, OrderState::expired);
}

Result<void> apply(State& state, Stamp stamp, const OrderCancelled& decision) {
  return end_order(state, stamp, decision.order, OrderState::cancelled);
}

std::optional<msg::Event> event_of(const OrderCancelled& cancelled) {
  return order_event(EventType::order_cancelled, cancelled.order, OrderState::cancelled);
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
  const OrderHandle handle = order_of(state, decision.order);
  const StoredOrder* order = handle ? &state.orders[handle] : nullptr;
  if (order == nullptr || !order->reminder) {
    return Error{"the order has no reminder to come"};
  }
  state.orders.set_state(handle, order->state, {order->deadline});
  return {};
}

std::optional<msg::Event> event_of(const OrderReminded& reminded) {
  const EventType type =
      is_unpaid(reminded.state) ? EventType::payment_reminder : EventType::check_in_reminder;
  return order_event(type, reminded.order, reminded.state, reminded.expires_at);
}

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

msg::Event order_event(EventType type, const OrderFacts& facts, OrderState state,
                       Instant expires_at, const std::vector<StoredAdjustment>& added) {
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
  return {.type = type, .order = std::move(order)};
}

}  // namespace usher::engine
