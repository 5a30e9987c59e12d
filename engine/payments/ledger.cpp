#include "engine/payments/ledger.hpp"

#include <algorithm>

#include "engine/orders/saved_order.hpp"

namespace usher::engine {
namespace {

std::size_t heap_bytes_of(const StoredPayment& payment) {
  const std::size_t bytes = payment.reference.heap_bytes();
  if (!payment.extras) return bytes;
  return bytes + Ledger::kRoomForExtras + heap_bytes(payment.extras->archived_order) +
         (payment.is_done() ? kNodeBytes<Ledger::Arrivals> : 0);
}

std::size_t heap_bytes_of(const StoredRefund& refund) {
  // The room for a refund has a reference of the usual length.
  std::size_t references = std::max(refund.payment.size(), kMaxNameBytes) - kMaxNameBytes;
  for (const RefundPart& part : refund.further) references += heap_bytes(part.payment);
  return references + heap_bytes(refund.lines) + heap_bytes(refund.further) +
         heap_bytes(refund.reported_amount) +
         (refund.settlement ? heap_bytes(refund.settlement->by) : 0);
}

std::size_t heap_bytes_of_copy(const std::string& packed) {
  return kNodeBytes<std::map<RefundKey, std::string>> + heap_bytes(packed);
}

}  // namespace

const StoredRefund* Ledger::find_refund(const RefundId& id) const {
  const auto found = refund_ids_.find(id);
  return found == refund_ids_.end() ? nullptr : &refunds_.at(found->second);
}

bool Ledger::is_filed(const StoredRefund& refund) const {
  const StoredPayment* payment = find_payment(refund.payment);
  return payment != nullptr && is_filed(*payment);
}

SavedPayment Ledger::saved(const StoredPayment& payment) const {
  return {.reference = Reference(payment.reference),
          .order = payment.order,
          .amount = payment.amount,
          .currency = payment.currency,
          .received_at = payment.received_at,
          .accepted = payment.accepted,
          .deadline = payment.deadline(),
          .archived_order = std::string(payment.archived_order()),
          .source = source_of(payment)};
}

void Ledger::change_extras(StoredPayment& payment, auto&& change) {
  heap_bytes_ -= heap_bytes_of(payment);
  if (!payment.extras) payment.extras = std::make_unique<PaymentExtras>();
  change(*payment.extras);
  heap_bytes_ += heap_bytes_of(payment);
}

Result<PaymentHandle> Ledger::insert(const SavedPayment& payment) {
  if (!is_payable(payment.amount)) return Error{"a payment's amount is out of range"};
  if (payment.reference.empty()) return Error{"a payment's reference is empty"};
  const auto [handle, is_new] = payments_.find_or_insert(bytes_of(payment.reference), [&] {
    return StoredPayment{.reference = decltype(StoredPayment::reference)(payment.reference),
                         .accepted = payment.accepted,
                         .order = payment.order,
                         .amount = payment.amount,
                         .received_at = payment.received_at,
                         .currency = payment.currency};
  });
  if (!is_new) return Error{"a payment's reference is already in use"};
  StoredPayment& added = payments_[handle];
  heap_bytes_ += heap_bytes_of(added);
  const auto new_source = [&] { return SharedSource{payment.source}; };
  added.source = sources_.find_or_insert(bytes_of(payment.source.parts), new_source).handle;
  SharedSource& shared = sources_[added.source];
  if (shared.payments++ == 0) heap_bytes_ += heap_bytes(shared.source.parts);
  if (payment.deadline != Instant() || !payment.archived_order.empty()) {
    change_extras(
        added, [&](PaymentExtras& extras) { extras = {payment.deadline, payment.archived_order}; });
  }
  if (!added.accepted && !added.is_done()) ++unmatched_;
  by_time_.add(payments_, handle);
  return handle;
}

Result<PaymentHandle> Ledger::add_payment(const SavedPayment& payment) {
  USHER_TRY_LET(handle, insert(payment));
  if (payment.deadline != Instant()) note_done(payments_[handle]);
  return handle;
}

Result<void> Ledger::add_refund(const StoredRefund& refund) {
  const PaymentHandle handle = payments_.find(bytes_of(refund.payment));
  const Amount left = handle ? payments_[handle].amount - payments_[handle].refunded() : Amount{};
  if (refund.amount < Amount{} || refund.amount > left || (!handle && !refund.payment.empty())) {
    return Error{"a refund is not covered by its payment"};
  }
  if (handle && payments_[handle].is_done() && refund.is_due()) {
    return Error{"a refund is due of a payment that is done with"};
  }
  if (refund.part >= kMaxPaymentsPerOrder || refunds_.contains(refund.key()) ||
      !refund_ids_.emplace(refund.id, refund.key()).second) {
    return Error{"a refund's id is already in use"};
  }
  heap_bytes_ += heap_bytes_of(refunds_.emplace(refund.key(), refund).first->second);
  if (refund.is_due()) due_.insert(refund.key());
  by_order_.emplace(refund.order, refund.key());
  if (!handle) return {};
  StoredPayment& payment = payments_[handle];
  if (by_order_.emplace(payment.order, refund.key()).second)
    heap_bytes_ += kNodeBytes<RefundsByOrder>;
  if (refund.is_due() && payment.outlives_order()) index_debts(refund);
  change_extras(payment, [&](PaymentExtras& extras) {
    extras.refunded += refund.amount;
    extras.refunds.push_back(refund.key());
  });
  if (payment.is_done() && !is_filed(payment)) note_times(payment, refund);
  if (!refund.is_due()) count_as_paid_back(payment, refund.settled_at);
  return {};
}

Result<void> Ledger::settle(const RefundId& id, Instant at, std::optional<Settlement> settlement) {
  const auto found = refund_ids_.find(id);
  if (found == refund_ids_.end() || due_.erase(found->second) == 0) {
    return Error{"the refund to settle is not due"};
  }
  StoredRefund& refund = refunds_.at(found->second);
  heap_bytes_ -= heap_bytes_of(refund);
  refund.settled_at = at;
  refund.settlement = std::move(settlement);
  heap_bytes_ += heap_bytes_of(refund);
  index_debts(refund);
  if (const auto payment = payments_.find(bytes_of(refund.payment))) {
    count_as_paid_back(payments_[payment], at);
    retire_if_settled(payments_[payment], at);
  }
  return {};
}

Result<void> Ledger::outlive_order(PaymentHandle handle, std::string packed_order, Instant at) {
  StoredPayment& payment = payments_[handle];
  if (!payment.accepted || payment.outlives_order()) {
    return Error{"the payment of the archived order bought another"};
  }
  change_extras(payment,
                [&](PaymentExtras& extras) { extras.archived_order = std::move(packed_order); });
  for (const RefundKey key : payment.refunds()) {
    if (due_.contains(key)) index_debts(refunds_.at(key));
  }
  retire_if_settled(payment, at);
  return {};
}

Result<void> Ledger::keep_former_order(FormerOrder order) {
  const auto refund = refunds_.find(order.refund);
  if (refund == refunds_.end() || former_orders_.contains(order.refund))
    return Error{"the refund of a former order is unknown, or has another"};
  heap_bytes_ += heap_bytes_of_copy(former_orders_[order.refund] = std::move(order.packed));
  index_debts(refund->second);
  return {};
}

std::array<std::string_view, 2> Ledger::former_orders_of(const StoredRefund& refund) const {
  const StoredPayment* payment = find_payment(refund.payment);
  const auto own = former_orders_.find(refund.key());
  return {payment != nullptr ? payment->archived_order() : std::string_view(),
          own != former_orders_.end() ? own->second : std::string_view()};
}

void Ledger::index_debts(const StoredRefund& refund) {
  constexpr std::size_t kDebtBytes = kNodeBytes<std::set<FormerDebt>> + kMaxNameBytes;
  for (const std::string_view packed : former_orders_of(refund)) {
    if (packed.empty()) continue;
    const Result<SavedOrder> order = read_packed_order(packed);
    if (!order) continue;
    FormerDebt debt{std::string(order->buyer), order->created_by, refund.key(), order->id};
    if (!refund.is_due()) {
      heap_bytes_ -= former_debts_.erase(debt) * kDebtBytes;
    } else if (former_debts_.insert(std::move(debt)).second) {
      heap_bytes_ += kDebtBytes;
    }
  }
}

Result<void> Ledger::hold(std::string_view reference) {
  const PaymentHandle handle = payments_.find(bytes_of(reference));
  if (!handle || !payments_[handle].accepted || payments_[handle].is_done()) {
    return Error{"an order holds money of a payment that is unknown or done with"};
  }
  change_extras(payments_[handle], [](PaymentExtras& extras) { ++extras.holders; });
  return {};
}

void Ledger::release(std::string_view reference, Instant at) {
  StoredPayment& payment = payments_[payments_.find(bytes_of(reference))];
  --payment.extras->holders;
  retire_if_settled(payment, at);
}

void Ledger::retire_if_settled(StoredPayment& payment, Instant at) {
  if (!payment.outlives_order() || payment.is_done() || payment.extras->holders > 0 ||
      std::ranges::any_of(payment.refunds(), [&](RefundKey each) { return due_.contains(each); })) {
    return;
  }
  retire(payment, at);
}

void Ledger::retire(StoredPayment& payment, Instant at) {
  change_extras(payment, [&](PaymentExtras& extras) { extras.deadline = at + kPaymentMemory; });
  note_done(payment);
}

void Ledger::note_done(const StoredPayment& payment) {
  done_.payments.insert(arrival_of(payment));
  done_.first_deadline = std::min(done_.first_deadline, payment.deadline());
  for (const RefundKey refund : payment.refunds()) note_times(payment, refunds_.at(refund));
}

// The clock may have been set back in between, so any of the three can be the first.
void Ledger::note_times(const StoredPayment& payment, const StoredRefund& refund) {
  const TimeSpan known = done_.times.value_or(TimeSpan{payment.received_at, payment.received_at});
  const auto [first, last] = std::minmax(
      {known.first, known.last, payment.received_at, refund.created_at, refund.settled_at});
  done_.times = {first, last};
}

std::vector<RefundKey> Ledger::refunds_of_unpaid(const OrderId& order) const {
  std::vector<RefundKey> found;
  for (auto at = by_order_.lower_bound({order, 0}); at != by_order_.end() && at->first == order;
       ++at) {
    if (refunds_.at(at->second).payment.empty()) found.push_back(at->second);
  }
  return found;
}

std::vector<RefundKey> Ledger::latest_refunds_about(const OrderId& order, std::size_t most) const {
  std::vector<RefundKey> found;
  for (auto at = std::make_reverse_iterator(by_order_.upper_bound({order, UINT64_MAX}));
       at != by_order_.rend() && at->first == order && found.size() < most; ++at) {
    found.push_back(at->second);
  }
  return found;
}

void Ledger::drop_refunds_of_unpaid(const OrderId& order) {
  for (const RefundKey key : refunds_of_unpaid(order)) erase_refund(key);
}

void Ledger::erase_refund(RefundKey key) {
  const StoredRefund& refund = refunds_.at(key);
  heap_bytes_ -= heap_bytes_of(refund);
  refund_ids_.erase(refund.id);
  by_order_.erase({refund.order, key});
  if (const StoredPayment* payment = find_payment(refund.payment))
    heap_bytes_ -= by_order_.erase({payment->order, key}) * kNodeBytes<RefundsByOrder>;
  if (const auto copy = former_orders_.extract(key))
    heap_bytes_ -= heap_bytes_of_copy(copy.mapped());
  refunds_.erase(key);
  due_.erase(key);
}

// A payment that bought nothing has one refund, and is done with when that is settled.
void Ledger::count_as_paid_back(StoredPayment& payment, Instant at) {
  if (payment.accepted || payment.is_done()) return;
  --unmatched_;
  retire(payment, at);
}

Result<void> Ledger::forget(std::string_view reference) {
  const StoredPayment* payment = find_payment(reference);
  if (payment == nullptr || done_.payments.erase({payment->received_at, reference}) == 0) {
    return Error{"the payment to forget is unknown or still needed"};
  }
  if (done_.payments.empty()) done_ = {};
  drop_filed(*payment);
  return {};
}

const StoredPayment* Ledger::reload(const SavedPayment& payment,
                                    std::span<const StoredRefund> refunds) {
  if (payment.deadline == Instant()) return nullptr;
  const auto handle = insert(payment);
  if (!handle) return nullptr;
  const StoredPayment& reloaded = payments_[*handle];
  for (const StoredRefund& refund : refunds) {
    if (refund.payment == payment.reference.view() && add_refund(refund)) continue;
    drop_filed(reloaded);
    return nullptr;
  }
  return &reloaded;
}

void Ledger::drop_filed(const StoredPayment& payment) {
  for (const RefundKey key : payment.refunds()) erase_refund(key);
  if (SharedSource& shared = sources_[payment.source]; --shared.payments == 0) {
    heap_bytes_ -= heap_bytes(shared.source.parts);
    sources_.erase(payment.source);
  }
  heap_bytes_ -= heap_bytes_of(payment);
  const PaymentHandle handle = payments_.find(payment.key());
  by_time_.erase(payments_, handle);
  payments_.erase(handle);
}

}  // namespace usher::engine
