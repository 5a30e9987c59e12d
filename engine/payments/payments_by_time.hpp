// The order in which payments are listed. The ledger owns it, and passes in its table of payments.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/containers/table.hpp"
#include "engine/payments/payment.hpp"

namespace usher::engine {

// A payment's time and reference.
using Arrival = std::pair<Instant, std::string_view>;

inline Arrival arrival_of(const StoredPayment& payment) {
  return {payment.received_at, payment.reference};
}

// Payments are added far more often than they are listed. So it keeps them in runs of a few
// hundred, each for a span of time, and sorts a run only to list it.
class PaymentsByTime {
 public:
  using Table = HashTable<StoredPayment>;

  // The most that one payment adds, on average.
  static constexpr std::size_t kPaymentBytes = 2 * sizeof(PaymentHandle) + 1;

  void add(const Table& payments, PaymentHandle payment);
  void erase(const Table& payments, PaymentHandle payment);
  std::size_t size() const { return size_; }

  // Calls `use` for each payment from `first` on, by time and reference, until it returns false.
  void walk(const Table& payments, const Arrival& first,
            const std::function<bool(const StoredPayment&)>& use) const;

 private:
  using Run = std::vector<PaymentHandle>;

  void split(const Table& payments, Run& run);

  // A run has the payments from its key up to the next key. None is empty.
  std::map<Instant, Run> runs_;
  Instant latest_;  // no payment or key is later
  std::size_t size_ = 0;
};

}  // namespace usher::engine
