#include "engine/requests/prefetcher.hpp"

#include "engine/state.hpp"

namespace usher::engine {
namespace {

template <class T>
void prefetch_record(const T& record) {
  constexpr std::size_t kLineBytes = 64;
  const auto* bytes = reinterpret_cast<const char*>(&record);
  for (std::size_t at = 0; at < sizeof(T); at += kLineBytes) __builtin_prefetch(bytes + at);
  __builtin_prefetch(bytes + sizeof(T) - 1);
}

}  // namespace

const Prefetcher::Hashes& Prefetcher::prefetch(const State& state, const msg::RequestKeys& keys) {
  const HashTable<StoredOrder>& orders = state.orders.table();
  const HashTable<Buyer>& buyers = state.orders.buyers();
  const auto ago = [&](std::size_t calls) -> Hashes& {
    return recent_[(count_ - calls) % kDistance];
  };
  ++count_;

  Hashes& newest = ago(0) = {};
  if (!keys.order.is_nil()) {
    orders.prefetch(newest.order = orders.hash_of(keys.order.bytes));
  }
  if (!keys.new_order_buyer.empty()) {
    buyers.prefetch(newest.buyer = buyers.hash_of(bytes_of(keys.new_order_buyer)));
  }
  if (!keys.device.empty() && state.secret) {
    newest.device = keyed_hash(*state.secret, KeyedHashKind::device, keys.device);
    state.tallies.prefetch(newest.device, state.showings.last_found());
  }
  if (!keys.payment.empty()) {
    const HashTable<StoredPayment>& payments = state.ledger.payments();
    payments.prefetch(payments.hash_of(bytes_of(keys.payment)));
  }

  if (const Hashes& indexed = ago(2); indexed.buyer != 0) {
    if (const auto buyer = buyers.guess(indexed.buyer)) prefetch_record(buyers[buyer]);
  } else if (indexed.order != 0) {
    if (const auto order = orders.guess(indexed.order)) prefetch_record(orders[order]);
  }

  if (const Hashes& loaded = ago(4); loaded.buyer != 0) {
    const auto buyer = buyers.guess(loaded.buyer);
    if (buyer) {
      const StoredOrder& last = orders[buyers[buyer].orders.last];
      __builtin_prefetch(&last.among_all.next);
      __builtin_prefetch(&last.among_counted.next);
    }
  } else if (loaded.order != 0) {
    if (const auto order = orders.guess(loaded.order)) prefetch_record(buyers[orders[order].buyer]);
  }
  return newest;
}

}  // namespace usher::engine
