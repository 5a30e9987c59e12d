#pragma once

#include <cstdint>
#include <string_view>

#include "engine/containers/table.hpp"
#include "engine/containers/timing_wheel.hpp"
#include "engine/orders/order.hpp"

namespace usher::engine {

// A buyer exists for as long as they have orders.
struct Buyer {
  CompactArray<std::uint8_t, 20> name;
  List<Order> orders;       // oldest first
  List<Order> live_orders;  // those that hold places: all that a limit has to count

  ByteView key() const { return {name.begin(), name.size()}; }
};

// The orders, with their buyers and timers. It knows nothing of stock: order_changes.hpp keeps the
// two in step.
class OrderBook {
 public:
  using Wheel = TimingWheel<Order>;

  explicit OrderBook(std::uint64_t hash_seed);

  OrderHandle find(const OrderId& id) const { return orders_.find(id.uuid.bytes); }
  Order& operator[](OrderHandle handle) { return orders_[handle]; }
  const Order& operator[](OrderHandle handle) const { return orders_[handle]; }
  const Table<Order>& table() const { return orders_; }

  const Table<Buyer>& buyers() const { return buyers_; }
  const Buyer* find_buyer(std::string_view name) const { return buyers_.get(bytes_of(name)); }
  std::string_view buyer_of(const Order& order) const {
    return text_of(buyers_[order.buyer].key());
  }

  // The order's id must be new, and it must be newer than the buyer's other orders.
  OrderHandle insert(Order&& order, std::string_view buyer);
  void set_state(OrderHandle handle, OrderState state, Instant deadline);
  void erase(OrderHandle handle);

  // Unpaid orders, by deadline.
  const Wheel& deadlines() const { return deadlines_; }
  Wheel& deadlines() { return deadlines_; }
  // Abandoned orders, by when they ended. It is turned to a time in the past.
  const Wheel& abandoned() const { return abandoned_; }
  Wheel& abandoned() { return abandoned_; }

 private:
  Wheel* wheel_for(OrderState state);
  auto links(Links<Order> Order::* member) {
    return [this, member](OrderHandle handle) -> Links<Order>& { return orders_[handle].*member; };
  }

  Table<Order> orders_;
  Table<Buyer> buyers_;
  Wheel deadlines_;
  Wheel abandoned_;
};

}  // namespace usher::engine
