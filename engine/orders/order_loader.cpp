#include "engine/orders/order_loader.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "engine/memory/memory_count.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/saved_order.hpp"
#include "engine/records/encoding.hpp"

namespace usher::engine {

// It is left out of add(), for which other threads wait.
void OrderLoader::note_ids() {
  for (const Arrival& arrival : arrivals_) ids_.add(arrival.id_hash, arrival.handle);
  arrivals_.clear();
}

Result<void> OrderLoader::prepare(const State& state, ByteView entries) {
  note_ids();
  buyers_.clear();
  const HashTable<StoredShowing>& showings = state.showings.table();
  ShowingHandle showing;  // most orders are for the same one as the order before
  Reader reader(entries);
  for (SavedOrder saved; !reader.at_end();) {
    reader.read(saved);
    if (reader.failed()) return reader.error("an entry");
    for (ShowingTickets& item : saved.items) {
      if (!showing || showings[showing].details.name != item.showing) {
        showing = showings.find(bytes_of(item.showing));
      }
      if (!showing) return Error{"a showing of an order is unknown"};
      item.handle = showing;
    }
    USHER_TRY(rebuild_order(state, saved, orders_.add()));
    const std::string_view buyer = saved.buyer;
    Arrival& arrival = arrivals_.emplace_back();
    arrival.id_hash = state.orders.table().hash_of(saved.id.uuid.bytes);
    arrival.buyer_hash = state.orders.buyers().hash_of(bytes_of(buyer));
    if (saved.extras) arrival.remind_at = saved.extras->remind_at;
    arrival.buyer_at = buyers_.size();
    arrival.buyer_size = static_cast<std::uint32_t>(buyer.size());
    buyers_ += buyer;
  }
  return {};
}

Result<void> OrderLoader::settle(State& state, const Arrival& arrival) const {
  const std::string_view buyer(&buyers_[arrival.buyer_at], arrival.buyer_size);
  state.orders.enlist(arrival.handle, buyer);
  USHER_TRY(join_showings(state, arrival.handle, buyer, 0));
  const StoredOrder& order = state.orders[arrival.handle];
  if (arrival.remind_at != Instant()) {
    state.orders.set_state(arrival.handle, order.state, {order.deadline, arrival.remind_at});
  }
  state.weight += weight_of(state, order);
  return {};
}

// An order follows a chain of cache misses: its buyer's index entry, the buyer, the buyer's last
// order. Each link is prefetched a round before it is needed, and for several orders at once,
// because a prefetch that misses the TLB stalls, and only those that are issued together stall
// together.
Result<void> OrderLoader::add(State& state) {
  constexpr std::size_t kGroup = 32;
  constexpr std::size_t kLinks = 3;
  auto next = arrivals_.begin();
  state.orders.adopt(std::exchange(orders_, {}),
                     [&](OrderHandle handle) { next++->handle = handle; });
  const auto& orders = state.orders.table();
  const auto& buyers = state.orders.buyers();
  // The buyers that a group's orders most likely have, if they have ordered before.
  std::array<Handle<Buyer>, kGroup> known;
  std::size_t known_count = 0;
  for (std::size_t front = 0; front < arrivals_.size() + kLinks * kGroup; front += kGroup) {
    const auto group = [&](std::size_t rounds_behind) {
      const std::size_t first = front - rounds_behind * kGroup;  // wraps around before the start
      if (first >= arrivals_.size()) return std::span<Arrival>();
      return std::span(arrivals_).subspan(first, std::min(kGroup, arrivals_.size() - first));
    };
    std::array<const void*, 3 * kGroup> addresses;
    std::size_t count = 0;
    for (const Handle<Buyer> buyer : std::span(known).first(known_count)) {
      addresses[count++] = &orders[buyers[buyer].orders.last].among_all;
    }
    known_count = 0;
    for (const Arrival& one : group(1)) {
      known[known_count] = buyers.guess_from_first_entries(one.buyer_hash);
      known_count += static_cast<bool>(known[known_count]) ? 1 : 0;
    }
    for (const Handle<Buyer> buyer : std::span(known).first(known_count)) {
      addresses[count++] = &buyers[buyer];
      addresses[count++] = &buyers[buyer].live_orders.last;
    }
    for (const void* address : std::span(addresses).first(count)) __builtin_prefetch(address);
    for (const Arrival& one : group(0)) buyers.prefetch(one.buyer_hash);
    for (const Arrival& one : group(kLinks)) USHER_TRY(settle(state, one));
  }
  return {};
}

Result<void> OrderLoader::finish(State& state) {
  note_ids();
  if (!state.orders.index(std::exchange(ids_, {}))) return Error{"two orders have one id"};
  return {};
}

}  // namespace usher::engine
