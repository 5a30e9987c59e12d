#include "engine/payments/ledger.hpp"

#include <algorithm>

namespace usher::engine {

Ledger::Ledger(std::uint64_t hash_seed)
    : payments_(hash_seed), forgetting_(std::chrono::minutes(1), 1 << 16) {}

const Refund* Ledger::find_refund(const RefundId& id) const {
  const auto found = refund_ids_.find(id);
  return found == refund_ids_.end() ? nullptr : &refunds_.at(found->second);
}

Result<void> Ledger::add_payment(Payment payment) {
  if (payment.reference.empty() || find_payment(payment.reference) != nullptr) {
    return Error{"a payment's reference is empty or already in use"};
  }
  if (!is_payable(payment.amount)) return Error{"a payment's amount is out of range"};
  const bool done_with = payment.deadline != Instant();
  if (!payment.accepted && !done_with) ++unmatched_;
  const Handle<Payment> handle = payments_.insert(std::move(payment));
  arrivals_.emplace_hint(arrivals_.end(), payments_[handle].received_at,
                         payments_[handle].reference);
  if (done_with) forgetting_.add(payments_, handle);
  return {};
}

Result<void> Ledger::add_refund(const Refund& refund) {
  const Handle<Payment> handle = payments_.find(bytes_of(refund.payment));
  const Amount left = handle ? payments_[handle].amount - payments_[handle].refunded : Amount{};
  if (refund.amount < Amount{} || refund.amount > left || (!handle && !refund.payment.empty())) {
    return Error{"a refund is not covered by its payment"};
  }
  if (!refund_ids_.emplace(refund.id, refund.sequence).second ||
      !refunds_.emplace(refund.sequence, refund).second) {
    return Error{"a refund's id is already in use"};
  }
  if (refund.is_due()) due_.insert(refund.sequence);
  if (!handle) {
    unpaid_refunds_.emplace(refund.order, refund.sequence);
    return {};
  }
  payments_[handle].refunded += refund.amount;
  payments_[handle].refunds.push_back(refund.sequence);
  if (!refund.is_due()) count_as_paid_back(handle, refund.settled_at);
  return {};
}

Result<void> Ledger::settle(const RefundId& id, Instant at, std::optional<Settlement> settlement) {
  const auto found = refund_ids_.find(id);
  if (found == refund_ids_.end() || due_.erase(found->second) == 0) {
    return Error{"the refund to settle is not due"};
  }
  Refund& refund = refunds_.at(found->second);
  refund.settled_at = at;
  refund.settlement = std::move(settlement);
  if (const auto payment = payments_.find(bytes_of(refund.payment))) {
    count_as_paid_back(payment, at);
    retire_if_settled(payment, at);
  }
  return {};
}

Result<void> Ledger::outlive_order(std::string_view reference, std::string packed_order,
                                   Instant at) {
  const Handle<Payment> handle = payments_.find(bytes_of(reference));
  if (!handle || !payments_[handle].accepted || payments_[handle].outlives_order()) {
    return Error{"the payment of the archived order is unknown or bought another"};
  }
  payments_[handle].archived_order = std::move(packed_order);
  retire_if_settled(handle, at);
  return {};
}

void Ledger::retire_if_settled(Handle<Payment> handle, Instant at) {
  Payment& payment = payments_[handle];
  if (!payment.outlives_order() || payment.deadline != Instant() ||
      std::ranges::any_of(payment.refunds, [&](Sequence each) { return due_.contains(each); })) {
    return;
  }
  payment.deadline = at + kPaymentMemory;
  forgetting_.add(payments_, handle);
}

std::vector<Sequence> Ledger::refunds_of_unpaid(const OrderId& order) const {
  std::vector<Sequence> found;
  for (auto [at, end] = unpaid_refunds_.equal_range(order); at != end; ++at) {
    found.push_back(at->second);
  }
  return found;
}

void Ledger::drop_refunds_of_unpaid(const OrderId& order) {
  for (const Sequence sequence : refunds_of_unpaid(order)) erase_refund(sequence);
  unpaid_refunds_.erase(order);
}

void Ledger::erase_refund(Sequence sequence) {
  refund_ids_.erase(refunds_.at(sequence).id);
  refunds_.erase(sequence);
  due_.erase(sequence);
}

// A payment that bought nothing has one refund, and is done with when that is settled.
void Ledger::count_as_paid_back(Handle<Payment> handle, Instant at) {
  Payment& payment = payments_[handle];
  if (payment.accepted || payment.deadline != Instant()) return;
  --unmatched_;
  payment.deadline = at + kPaymentMemory;
  forgetting_.add(payments_, handle);
}

Result<void> Ledger::forget(std::string_view reference) {
  const Handle<Payment> handle = payments_.find(bytes_of(reference));
  if (!handle || payments_[handle].deadline == Instant()) {
    return Error{"the payment to forget is unknown or still needed"};
  }
  for (const Sequence sequence : payments_[handle].refunds) {
    if (due_.contains(sequence)) return Error{"the payment to forget has a refund due"};
    erase_refund(sequence);
  }
  arrivals_.erase({payments_[handle].received_at, reference});
  forgetting_.cancel(payments_, handle);
  payments_.erase(handle);
  return {};
}

const Payment* Ledger::next_to_forget(Instant now, std::uint32_t& budget) {
  const Handle<Payment> handle = forgetting_.next_due(payments_, now, budget);
  return handle ? &payments_[handle] : nullptr;
}

msg::Payment Ledger::describe(const Payment& payment) const {
  msg::Payment out{.payment = std::string(payment.reference),
                   .order = payment.order.uuid,
                   .amount = payment.amount.minor,
                   .currency = std::string(payment.currency),
                   .received_at = to_ms(payment.received_at),
                   .accepted = payment.accepted,
                   .by = std::string(payment.source.by())};
  payment.source.describe(out);
  for (const Sequence refund : payment.refunds) {
    out.refunds.push_back(describe_refund(refunds_.at(refund)));
  }
  return out;
}

msg::Refund describe_refund(const Refund& refund) {
  return {.refund = refund.id.uuid,
          .payment = std::string(refund.payment),
          .order = refund.order.uuid,
          .amount = refund.amount.minor,
          .currency = std::string(refund.currency),
          .reason = refund.reason,
          .created_at = to_ms(refund.created_at),
          .settled_at = to_ms(refund.settled_at),
          .by = std::string(refund.by),
          .showing = std::string(refund.showing),
          .tickets = describe_lines(refund.lines),
          .kept = refund.kept.minor,
          .settled_by = refund.settlement ? refund.settlement->by : "",
          .reported_amount = refund.reported_amount};
}

}  // namespace usher::engine
