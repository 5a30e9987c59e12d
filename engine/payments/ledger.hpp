// The money: every payment that was reported, and every refund.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/containers/heap_bytes.hpp"
#include "engine/containers/table.hpp"
#include "engine/types.hpp"

namespace usher::engine {

// Where a payment came from. There is one for every paid order, and most parts are empty or short,
// so they share one string: line feeds part them, which no name can hold.
struct PaymentSource {
  std::string parts;  // empty if they all are

  static PaymentSource of(std::string_view provider, std::string_view method, std::string_view till,
                          std::string_view by, std::string_view reported_amount) {
    PaymentSource source;
    for (const std::string_view part : {provider, method, till, by, reported_amount}) {
      source.parts.append(part).push_back('\n');
    }
    source.parts.resize(source.parts.find_last_not_of('\n') + 1);
    return source;
  }

  std::string_view provider() const { return part(0); }
  std::string_view method() const { return part(1); }
  std::string_view till() const { return part(2); }
  // The name of the token that reported it.
  std::string_view by() const { return part(3); }
  // See Sell in payments.fbs.
  std::string_view reported_amount() const { return part(4); }

  // Fills in what a Payment and an EventPayment share.
  void describe(auto& out) const {
    out.provider = provider();
    out.method = method();
    out.till = till();
    out.reported_amount = reported_amount();
  }

 private:
  std::string_view part(int number) const {
    std::string_view rest = parts;
    for (; number > 0; --number) {
      const std::size_t end = rest.find('\n');
      rest = end == std::string_view::npos ? std::string_view() : rest.substr(end + 1);
    }
    return rest.substr(0, rest.find('\n'));
  }
};
BOOST_DESCRIBE_STRUCT(PaymentSource, (), (parts))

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
};
BOOST_DESCRIBE_STRUCT(RefundLine, (),
                      (position, showing, plan_id, place, price, share, amount, taken, used))

inline std::vector<msg::RefundedTicket> describe_lines(std::span<const RefundLine> lines) {
  std::vector<msg::RefundedTicket> tickets;
  for (const RefundLine& line : lines) {
    tickets.push_back({.showing = std::string(line.showing),
                       .plan_id = static_cast<std::uint32_t>(line.plan_id),
                       .price = line.price.minor,
                       .share = line.share.minor,
                       .amount = line.amount.minor,
                       .taken = line.taken,
                       .used = line.used});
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

struct StoredPayment {
  Name reference;
  OrderId order;
  Amount amount;
  Currency currency;
  Instant received_at;
  bool accepted = false;  // it bought its order
  Instant deadline;  // when to file it at the latest; none while its order or a refund needs it
  // Once its order is archived, a packed copy from which to answer the callback again.
  std::string archived_order;
  PaymentSource source;

  // Derived from the refunds, and so not stored.
  Amount refunded;
  std::vector<Sequence> refunds;

  ByteView key() const { return bytes_of(reference); }
  // Nothing can happen to it any more.
  bool is_done() const { return deadline != Instant(); }
  bool outlives_order() const { return !archived_order.empty(); }
};
BOOST_DESCRIBE_STRUCT(StoredPayment, (),
                      (reference, order, amount, currency, received_at, accepted, deadline,
                       archived_order, source))

// Who paid a refund back. It is unknown for a refund of nothing, and one that 0.1.0 settled.
struct Settlement {
  std::string by;
  ChangeId change;

  bool operator==(const Settlement&) const = default;
};
BOOST_DESCRIBE_STRUCT(Settlement, (), (by, change))

struct StoredRefund {
  Sequence sequence = 0;  // of the decision that made it
  RefundId id;
  Name payment;  // empty if nothing was paid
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

  bool is_due() const { return settled_at == Instant(); }
};
BOOST_DESCRIBE_STRUCT(StoredRefund, (),
                      (sequence, id, payment, order, amount, currency, reason, created_at,
                       settled_at, by, fingerprint, showing, lines, kept, reported_amount,
                       settlement))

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
  using Arrivals = std::set<std::pair<Instant, std::string_view>>;

  // The payments that are done with and not yet filed.
  struct Done {
    Arrivals payments;
    Instant first_deadline = Instant::max();
    // Covers those that have refunds, with the making and settling of each.
    std::optional<TimeSpan> times;
  };

  // The memory of a payment and of a refund, with their entries in indexes and what they usually
  // have on the heap. A refund's lines come on top.
  static constexpr std::size_t kRoomForPayment =
      HashTable<StoredPayment>::kRecordBytes + 2 * kNodeBytes<Arrivals> + 96;
  static constexpr std::size_t kRoomForRefund = kNodeBytes<std::map<Sequence, StoredRefund>> +
                                                kNodeBytes<std::map<RefundId, Sequence>> +
                                                kNodeBytes<std::multimap<OrderId, Sequence>> + 16;

  explicit Ledger(std::uint64_t hash_seed) : payments_(hash_seed) {}

  const StoredPayment* find_payment(std::string_view reference) const {
    return payments_.get(bytes_of(reference));
  }
  const StoredRefund* find_refund(const RefundId& id) const;
  const HashTable<StoredPayment>& payments() const { return payments_; }
  const std::map<Sequence, StoredRefund>& refunds() const { return refunds_; }
  const std::set<Sequence>& refunds_due() const { return due_; }
  // Every payment's time and reference.
  const Arrivals& arrivals() const { return arrivals_; }
  // The refunds of an order for which nothing was paid, oldest first.
  std::vector<Sequence> refunds_of_unpaid(const OrderId& order) const;
  msg::Payment describe(const StoredPayment& payment) const;
  // Payments that bought nothing and have not been paid back.
  std::size_t unmatched_count() const { return unmatched_; }
  const Done& done() const { return done_; }
  bool is_filed(const StoredPayment& payment) const {
    return payment.is_done() && !done_.payments.contains({payment.received_at, payment.reference});
  }
  bool is_filed(const StoredRefund& refund) const;
  std::size_t bytes() const;

  Result<void> add_payment(StoredPayment payment);
  // Fails if the payment's refunds would then total more than it.
  Result<void> add_refund(const StoredRefund& refund);
  Result<void> settle(const RefundId& id, Instant at, std::optional<Settlement> settlement);
  // The payment's order is archived, so it is done with as soon as none of its refunds is due.
  Result<void> outlive_order(std::string_view reference, std::string packed_order, Instant at);
  void drop_refunds_of_unpaid(const OrderId& order);
  // Drops a payment that is done with and not filed, and its refunds.
  Result<void> forget(std::string_view reference);

  // From now on these count as filed.
  Arrivals take_done() { return std::exchange(done_, {}).payments; }
  // Takes a filed payment back. If it does not fit, this returns null and changes nothing.
  const StoredPayment* reload(StoredPayment payment, std::span<const StoredRefund> refunds);
  // With its refunds.
  void drop_filed(const StoredPayment& payment);

 private:
  Result<Handle<StoredPayment>> insert(StoredPayment payment);
  void count_as_paid_back(StoredPayment& payment, Instant at);
  void retire_if_settled(StoredPayment& payment, Instant at);
  void note_done(const StoredPayment& payment);
  void note_times(const StoredPayment& payment, const StoredRefund& refund);
  void erase_refund(Sequence sequence);

  HashTable<StoredPayment> payments_;
  std::map<Sequence, StoredRefund> refunds_;
  std::map<RefundId, Sequence> refund_ids_;
  std::set<Sequence> due_;
  std::multimap<OrderId, Sequence> unpaid_refunds_;
  Arrivals arrivals_;
  Done done_;
  std::size_t heap_bytes_ = 0;  // of the payments and refunds
  std::size_t unmatched_ = 0;
};

msg::Refund describe_refund(const StoredRefund& refund);

}  // namespace usher::engine
