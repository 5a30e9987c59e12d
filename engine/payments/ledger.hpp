// The money: every payment that was reported, and every refund.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/containers/heap_bytes.hpp"
#include "engine/containers/table.hpp"
#include "engine/limits.hpp"
#include "engine/payments/payment.hpp"
#include "engine/payments/payments_by_time.hpp"
#include "engine/types.hpp"

namespace usher::engine {

// The reference of the money taken for a sale at the counter that names no payment.
inline std::string counter_reference(const Uuid& order) { return "counter-" + to_string(order); }

// A refund's part in one ticket. RefundedTicket in payments.fbs is its public form.
struct RefundLine {
  std::uint16_t position = 0;  // among all the order's tickets, when the refund was made
  Name showing;
  PlanId plan_id{};
  Place place;
  Amount price;
  Amount share;
  Amount amount;
  bool taken = false;
  bool used = false;
  std::string type;
  Amount passed_on;
};
BOOST_DESCRIBE_STRUCT(RefundLine, (),
                      (position, showing, plan_id, place, price, share, amount, taken, used, type,
                       passed_on))

inline std::vector<msg::RefundedTicket> describe_lines(std::span<const RefundLine> lines) {
  std::vector<msg::RefundedTicket> tickets;
  for (const RefundLine& line : lines) {
    tickets.push_back({.showing = std::string(line.showing),
                       .plan_id = static_cast<std::uint32_t>(line.plan_id),
                       .price = line.price.minor,
                       .share = line.share.minor,
                       .amount = line.amount.minor,
                       .taken = line.taken,
                       .used = line.used,
                       .type = line.type,
                       .passed_on = line.passed_on.minor});
    if (line.place.is_seat()) {
      tickets.back().seats = {line.place.index()};
    } else {
      tickets.back().area = line.place.index();
    }
  }
  return tickets;
}

// How long a payment that is done with waits for others to be filed with.
inline constexpr Duration kPaymentMemory = std::chrono::days(30);

// Who paid a refund back. It is unknown for a refund of nothing, and one that 0.1.0 settled.
struct Settlement {
  std::string by;
  ChangeId change;

  bool operator==(const Settlement&) const = default;
};
BOOST_DESCRIBE_STRUCT(Settlement, (), (by, change))

// The part of a refund that goes to a further payment. It is a refund of its own.
struct RefundPart {
  RefundId id;
  std::string payment;
  Amount amount;
};
BOOST_DESCRIBE_STRUCT(RefundPart, (), (id, payment, amount))

inline std::vector<msg::FurtherRefund> describe_parts(std::span<const RefundPart> parts) {
  std::vector<msg::FurtherRefund> further;
  for (const auto& [id, payment, amount] : parts)
    further.push_back({id.uuid, payment, amount.minor});
  return further;
}

constexpr RefundKey first_refund_key(Sequence decision) { return decision * kMaxPaymentsPerOrder; }

struct StoredRefund {
  Sequence sequence = 0;  // of the decision that made it
  RefundId id;
  std::string payment;  // empty if nothing was paid
  OrderId order;
  Amount amount;
  Currency currency;
  msg::RefundReason reason{};
  Instant created_at;
  Instant settled_at;
  Name by;
  Fingerprint fingerprint{};
  Name showing;
  std::vector<RefundLine> lines;
  Amount kept;
  std::string reported_amount;
  std::optional<Settlement> settlement;
  std::vector<RefundPart> further;
  std::uint8_t part = 0;  // among the refunds of its decision

  RefundKey key() const { return first_refund_key(sequence) + part; }
  bool is_due() const { return settled_at == Instant(); }
};
BOOST_DESCRIBE_STRUCT(StoredRefund, (),
                      (sequence, id, payment, order, amount, currency, reason, created_at,
                       settled_at, by, fingerprint, showing, lines, kept, reported_amount,
                       settlement, further, part))

// The copy of an order that left memory while that refund was due. It goes with the refund.
struct FormerOrder {
  RefundKey refund = 0;
  std::string packed;
};
BOOST_DESCRIBE_STRUCT(FormerOrder, (), (refund, packed))

// A refund that is due, for which the ledger has the copy of an order.
struct FormerDebt {
  std::string buyer;
  Sequence made_by = 0;  // of the order
  RefundKey refund = 0;
  OrderId order;

  bool operator<(const FormerDebt& other) const {
    return std::tie(buyer, made_by, refund) < std::tie(other.buyer, other.made_by, other.refund);
  }
};

struct TimeSpan {
  Instant first;
  Instant last;
};
BOOST_DESCRIBE_STRUCT(TimeSpan, (), (first, last))

// After an error from any change, the state must be thrown away.
//
// It also holds filed payments for a while: see filing/filings.hpp. They are found like the others,
// but listings and snapshots must leave them out.
class Ledger {
 public:
  // It views the references in the table of payments, which never move.
  using Arrivals = std::set<Arrival>;
  // A refund is under its order's id and, if that differs, the id of its payment's order.
  using RefundsByOrder = std::set<std::pair<OrderId, RefundKey>>;

  // The payments that are done with and not yet filed.
  struct Done {
    Arrivals payments;
    Instant first_deadline = Instant::max();
    // Covers those that have refunds, with the making and settling of each.
    std::optional<TimeSpan> times;
  };

  // The memory of a payment and of a refund, with their entries in indexes and what they usually
  // have on the heap. A refund's lines, and the extras that it gives its payment, come on top.
  static constexpr std::size_t kRoomForPayment =
      HashTable<StoredPayment>::kRecordBytes + PaymentsByTime::kPaymentBytes + kMaxNameBytes;
  static constexpr std::size_t kRoomForExtras = heap_bytes(sizeof(PaymentExtras));
  static constexpr std::size_t kRoomForRefund = kNodeBytes<std::map<RefundKey, StoredRefund>> +
                                                kNodeBytes<std::map<RefundId, RefundKey>> +
                                                kNodeBytes<RefundsByOrder> + 16 + kMaxNameBytes;

  explicit Ledger(std::uint64_t hash_seed) : payments_(hash_seed), sources_(hash_seed) {}

  const StoredPayment& operator[](PaymentHandle payment) const { return payments_[payment]; }
  // Empty for none.
  std::string_view reference_of(PaymentHandle payment) const {
    return payment ? payments_[payment].reference.view() : std::string_view();
  }
  const PaymentSource& source_of(const StoredPayment& payment) const {
    return sources_[payment.source].source;
  }
  SavedPayment saved(const StoredPayment& payment) const;
  const StoredPayment* find_payment(std::string_view reference) const {
    return payments_.get(bytes_of(reference));
  }
  const StoredRefund* find_refund(const RefundId& id) const;
  const HashTable<StoredPayment>& payments() const { return payments_; }
  const std::map<RefundKey, StoredRefund>& refunds() const { return refunds_; }
  const std::set<RefundKey>& refunds_due() const { return due_; }
  const PaymentsByTime& by_time() const { return by_time_; }
  // The refunds of an order for which nothing was paid, oldest first.
  std::vector<RefundKey> refunds_of_unpaid(const OrderId& order) const;
  // Newest first: those of any order with that id, and of its payments.
  std::vector<RefundKey> latest_refunds_about(const OrderId& order, std::size_t most) const;
  // The copy that the refund's payment has, and its own. Either may be empty.
  std::array<std::string_view, 2> former_orders_of(const StoredRefund& refund) const;
  const std::map<RefundKey, std::string>& former_orders() const { return former_orders_; }
  const std::set<FormerDebt>& former_debts() const { return former_debts_; }
  // Payments that bought nothing and have not been paid back.
  std::size_t unmatched_count() const { return unmatched_; }
  const Done& done() const { return done_; }
  bool is_filed(const StoredPayment& payment) const {
    return payment.is_done() && !done_.payments.contains(arrival_of(payment));
  }
  bool is_filed(const StoredRefund& refund) const;
  std::size_t bytes() const {
    return payments_.bytes() + payments_.size() * PaymentsByTime::kPaymentBytes + sources_.bytes() +
           refunds_.size() * kRoomForRefund + heap_bytes_;
  }

  Result<PaymentHandle> add_payment(const SavedPayment& payment);
  // Fails if the payment's refunds would then total more than it.
  Result<void> add_refund(const StoredRefund& refund);
  Result<void> settle(const RefundId& id, Instant at, std::optional<Settlement> settlement);
  // The payment's order is archived, so it is done with as soon as no other order holds money of
  // it, and none of its refunds is due.
  Result<void> outlive_order(PaymentHandle handle, std::string packed_order, Instant at);
  // Fails if the refund is unknown, or has a copy already.
  Result<void> keep_former_order(FormerOrder order);
  // From the first until the second, an order other than its own holds money of the payment.
  Result<void> hold(std::string_view reference);
  void release(std::string_view reference, Instant at);
  void drop_refunds_of_unpaid(const OrderId& order);
  // Drops a payment that is done with and not filed, and its refunds.
  Result<void> forget(std::string_view reference);

  // From now on these count as filed.
  Arrivals take_done() { return std::exchange(done_, {}).payments; }
  // Takes a filed payment back. If it does not fit, this returns null and changes nothing.
  const StoredPayment* reload(const SavedPayment& payment, std::span<const StoredRefund> refunds);
  // With its refunds.
  void drop_filed(const StoredPayment& payment);

 private:
  Result<PaymentHandle> insert(const SavedPayment& payment);
  // Calls change(extras), and keeps the count of memory.
  void change_extras(StoredPayment& payment, auto&& change);
  void retire(StoredPayment& payment, Instant at);
  void count_as_paid_back(StoredPayment& payment, Instant at);
  void retire_if_settled(StoredPayment& payment, Instant at);
  void note_done(const StoredPayment& payment);
  void note_times(const StoredPayment& payment, const StoredRefund& refund);
  void erase_refund(RefundKey key);
  // Call it when a refund may have gained a copy of an order, or ceased to be due.
  void index_debts(const StoredRefund& refund);

  HashTable<StoredPayment> payments_;
  HashTable<SharedSource> sources_;
  std::map<RefundKey, StoredRefund> refunds_;
  std::map<RefundId, RefundKey> refund_ids_;
  std::set<RefundKey> due_;
  RefundsByOrder by_order_;
  std::map<RefundKey, std::string> former_orders_;
  std::set<FormerDebt> former_debts_;
  PaymentsByTime by_time_;
  Done done_;
  std::size_t heap_bytes_ = 0;  // of the payments, sources and refunds
  std::size_t unmatched_ = 0;
};

msg::Payment describe_payment(const State& state, const StoredPayment& payment);
msg::Refund describe_refund(const State& state, const StoredRefund& refund);

}  // namespace usher::engine
