#include "engine/orders/order_book.hpp"

namespace usher::engine {

// Deadlines tick by the millisecond, the grain of time itself. So a wheel that has caught up proves
// that no lock is overdue, and a refusal need not look at the orders in its way.
OrderBook::OrderBook(std::uint64_t hash_seed)
    : orders_(hash_seed),
      buyers_(hash_seed),
      deadlines_(Duration(1), 1 << 20),
      abandoned_(Duration(64), 1 << 16) {}

OrderBook::Wheel* OrderBook::wheel_for(const StoredOrder& order) {
  if (order.has_deadline()) return &deadlines_;
  return is_abandoned(order.state) ? &abandoned_ : nullptr;
}

void OrderBook::stop_timers(OrderHandle handle) {
  StoredOrder& order = orders_[handle];
  if (Wheel* wheel = wheel_for(order)) wheel->cancel(orders_, handle);
  if (!order.reminder) return;
  reminder_wheel_.cancel(reminders_, order.reminder);
  reminders_.free(std::exchange(order.reminder, {}));
}

OrderHandle OrderBook::next_to_remind(Instant now, std::uint32_t& budget) {
  const Handle<Reminder> reminder = reminder_wheel_.next_due(reminders_, now, budget);
  return reminder ? reminders_[reminder].order : OrderHandle{};
}

OrderHandle OrderBook::insert(StoredOrder&& order, std::string_view buyer_name) {
  const auto [handle, is_new] =
      orders_.find_or_insert(order.key(), [&]() -> StoredOrder&& { return std::move(order); });
  if (!is_new) return {};
  enlist(handle, buyer_name);
  return handle;
}

void OrderBook::enlist(OrderHandle handle, std::string_view buyer_name) {
  StoredOrder& added = orders_[handle];
  added.handle = handle;
  const auto new_buyer = [&] { return Buyer{decltype(Buyer::name)(buyer_name)}; };
  added.buyer = buyers_.find_or_insert(bytes_of(buyer_name), new_buyer).handle;
  Buyer& buyer = buyers_[added.buyer];
  buyer.orders.push_back(handle, links(&StoredOrder::among_all));
  if (const auto list = Buyer::list_for(added.state))
    (buyer.*list).push_back(handle, links(&StoredOrder::among_counted));
  if (Wheel* wheel = wheel_for(added)) wheel->add(orders_, handle);
  last_inserted_ = handle;
}

void OrderBook::set_state(OrderHandle handle, OrderState state, Timing timing) {
  StoredOrder& order = orders_[handle];
  if (const auto from = Buyer::list_for(order.state), to = Buyer::list_for(state); from != to) {
    Buyer& buyer = buyers_[order.buyer];
    if (from != nullptr) (buyer.*from).erase(handle, links(&StoredOrder::among_counted));
    if (to != nullptr) (buyer.*to).push_back(handle, links(&StoredOrder::among_counted));
  }
  stop_timers(handle);
  order.state = state;
  order.deadline = timing.expires_at;
  if (Wheel* wheel = wheel_for(order)) wheel->add(orders_, handle);
  if (timing.remind_at == Instant()) return;
  order.saves_extras = true;
  order.reminder = reminders_.allocate();
  reminders_[order.reminder] = {.deadline = timing.remind_at, .order = handle};
  reminder_wheel_.add(reminders_, order.reminder);
}

void OrderBook::erase(OrderHandle handle) {
  const StoredOrder& order = orders_[handle];
  Buyer& buyer = buyers_[order.buyer];
  stop_timers(handle);
  if (const auto list = Buyer::list_for(order.state))
    (buyer.*list).erase(handle, links(&StoredOrder::among_counted));
  buyer.orders.erase(handle, links(&StoredOrder::among_all));
  if (!buyer.orders.first) buyers_.erase(order.buyer);
  orders_.erase(handle);
}

}  // namespace usher::engine
