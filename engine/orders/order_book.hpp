// The state's orders. A handle or a reference is good until its order is erased.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/containers/compact_name.hpp"
#include "engine/containers/table.hpp"
#include "engine/containers/timing_wheel.hpp"
#include "engine/orders/order.hpp"

namespace usher::engine {

// A buyer exists for as long as they have orders.
struct Buyer {
  CompactName<22> name;
  List<StoredOrder> orders;  // oldest first
  // All that a limit has to count: those that hold places, and visits that are over.
  List<StoredOrder> live_orders;
  List<StoredOrder> completed_orders;

  // The one of those two for orders in this state, if either.
  static List<StoredOrder> Buyer::* list_for(OrderState state) {
    if (occupancy_of(state) != SeatState::free) return &Buyer::live_orders;
    return state == OrderState::completed ? &Buyer::completed_orders : nullptr;
  }

  ByteView key() const { return bytes_of(name); }
};

struct Reminder {
  Instant deadline;
  Links<Reminder> timer;
  OrderHandle order;
};

// The orders, with their buyers and timers. It knows nothing of stock: order_changes.hpp keeps the
// two in step.
class OrderBook {
 public:
  using Wheel = TimingWheel<StoredOrder>;

  explicit OrderBook(std::uint64_t hash_seed);

  OrderHandle find(const OrderId& id) const { return orders_.find(id.uuid.bytes); }
  StoredOrder& operator[](OrderHandle handle) { return orders_[handle]; }
  const StoredOrder& operator[](OrderHandle handle) const { return orders_[handle]; }
  const HashTable<StoredOrder>& table() const { return orders_; }

  const HashTable<Buyer>& buyers() const { return buyers_; }
  const Buyer* find_buyer(std::string_view name) const { return buyers_.get(bytes_of(name)); }
  std::string_view buyer_of(const StoredOrder& order) const { return buyers_[order.buyer].name; }

  // Calls use(handle, order) for each of the buyer's orders that holds places.
  void for_each_live(std::string_view name, auto&& use) const {
    for_each_in(&Buyer::live_orders, name, use);
  }
  void for_each_completed(std::string_view name, auto&& use) const {
    for_each_in(&Buyer::completed_orders, name, use);
  }

  // The order must be newer than the buyer's others. Returns none if its id is in use.
  OrderHandle insert(StoredOrder&& order, std::string_view buyer);
  OrderHandle last_inserted() const { return last_inserted_; }

  // insert() in steps, for many orders at once: adopt them, enlist each from the oldest on, and
  // index their ids, which fails if one is in use.
  void adopt(Slab<StoredOrder>::Detached orders, auto&& use) {
    orders_.adopt(std::move(orders), use);
  }
  void enlist(OrderHandle handle, std::string_view buyer);
  [[nodiscard]] bool index(HashTable<StoredOrder>::Backlog ids) {
    return orders_.index(std::move(ids));
  }

  void set_state(OrderHandle handle, OrderState state, Timing timing);
  void erase(OrderHandle handle);

  // Orders whose state runs out, by deadline.
  const Wheel& deadlines() const { return deadlines_; }
  Wheel& deadlines() { return deadlines_; }
  // Abandoned orders, by when they ended. It is turned to a time in the past.
  const Wheel& abandoned() const { return abandoned_; }
  Wheel& abandoned() { return abandoned_; }

  // Zero if no reminder is to come.
  Instant remind_at(const StoredOrder& order) const {
    return order.reminder ? reminders_[order.reminder].deadline : Instant();
  }
  // An order whose reminder is due, which the caller must clear.
  OrderHandle next_to_remind(Instant now, std::uint32_t& budget);
  std::size_t reminder_count() const { return reminders_.size(); }

 private:
  void for_each_in(List<StoredOrder> Buyer::* list, std::string_view name, auto&& use) const {
    const Buyer* buyer = find_buyer(name);
    for (OrderHandle at = buyer ? (buyer->*list).first : OrderHandle{}; at;
         at = orders_[at].among_counted.next) {
      use(at, orders_[at]);
    }
  }
  Wheel* wheel_for(const StoredOrder& order);
  void stop_timers(OrderHandle handle);
  auto links(Links<StoredOrder> StoredOrder::* member) {
    return [this, member](OrderHandle handle) -> Links<StoredOrder>& {
      return orders_[handle].*member;
    };
  }

  HashTable<StoredOrder> orders_;
  HashTable<Buyer> buyers_;
  OrderHandle last_inserted_;
  Wheel deadlines_;
  Wheel abandoned_;
  Slab<Reminder> reminders_;
  TimingWheel<Reminder> reminder_wheel_{Duration(64), 1 << 16};
};

}  // namespace usher::engine
