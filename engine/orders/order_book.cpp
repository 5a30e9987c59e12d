#include "engine/orders/order_book.hpp"

namespace usher::engine {
namespace {

bool holds_places(OrderState state) { return occupancy_of(state) != SeatState::free; }

}  // namespace

// Deadlines tick by the millisecond, the grain of time itself. So a wheel that has caught up proves
// that no lock is overdue, and a refusal need not look at the orders in its way.
OrderBook::OrderBook(std::uint64_t hash_seed)
    : orders_(hash_seed),
      buyers_(hash_seed),
      deadlines_(Duration(1), 1 << 20),
      abandoned_(Duration(64), 1 << 16) {}

OrderBook::Wheel* OrderBook::wheel_for(OrderState state) {
  if (is_unpaid(state)) return &deadlines_;
  return is_abandoned(state) ? &abandoned_ : nullptr;
}

OrderHandle OrderBook::insert(Order&& order, std::string_view buyer_name) {
  order.buyer = buyers_.find(bytes_of(buyer_name));
  if (!order.buyer) order.buyer = buyers_.insert({decltype(Buyer::name)(bytes_of(buyer_name))});
  Buyer& buyer = buyers_[order.buyer];
  const OrderState state = order.state;
  const OrderHandle handle = orders_.insert(std::move(order));
  buyer.orders.push_back(handle, links(&Order::among_all));
  if (holds_places(state)) buyer.live_orders.push_back(handle, links(&Order::among_live));
  if (Wheel* wheel = wheel_for(state)) wheel->add(orders_, handle);
  return handle;
}

void OrderBook::set_state(OrderHandle handle, OrderState state, Instant deadline) {
  Order& order = orders_[handle];
  if (holds_places(state) != holds_places(order.state)) {
    List<Order>& live = buyers_[order.buyer].live_orders;
    if (holds_places(state)) {
      live.push_back(handle, links(&Order::among_live));
    } else {
      live.erase(handle, links(&Order::among_live));
    }
  }
  if (Wheel* wheel = wheel_for(order.state)) wheel->cancel(orders_, handle);
  order.state = state;
  order.deadline = deadline;
  if (Wheel* wheel = wheel_for(state)) wheel->add(orders_, handle);
}

void OrderBook::erase(OrderHandle handle) {
  const Order& order = orders_[handle];
  Buyer& buyer = buyers_[order.buyer];
  if (Wheel* wheel = wheel_for(order.state)) wheel->cancel(orders_, handle);
  if (holds_places(order.state)) buyer.live_orders.erase(handle, links(&Order::among_live));
  buyer.orders.erase(handle, links(&Order::among_all));
  if (!buyer.orders.first) buyers_.erase(order.buyer);
  orders_.erase(handle);
}

}  // namespace usher::engine
