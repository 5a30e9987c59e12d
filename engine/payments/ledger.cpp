#include "engine/payments/ledger.hpp"

#include <algorithm>

#include "engine/requests/operations.hpp"
#include "engine/requests/paging.hpp"
#include "engine/requests/validation.hpp"

namespace usher::engine {
namespace {

std::size_t heap_bytes_of(const StoredPayment& payment) {
  return heap_bytes(payment.archived_order) + heap_bytes(payment.source.parts);
}

std::size_t heap_bytes_of(const StoredRefund& refund) {
  return heap_bytes(refund.lines) + heap_bytes(refund.reported_amount) +
         (refund.settlement ? heap_bytes(refund.settlement->by) : 0);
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

std::size_t Ledger::bytes() const {
  return payments_.bytes() + payments_.size() * 2 * kNodeBytes<Arrivals> +
         refunds_.size() * kRoomForRefund + heap_bytes_;
}

Result<Handle<StoredPayment>> Ledger::insert(StoredPayment payment) {
  if (payment.reference.empty() || find_payment(payment.reference) != nullptr) {
    return Error{"a payment's reference is empty or already in use"};
  }
  if (!is_payable(payment.amount)) return Error{"a payment's amount is out of range"};
  if (!payment.accepted && !payment.is_done()) ++unmatched_;
  const Handle<StoredPayment> handle = payments_.insert(std::move(payment));
  const StoredPayment& added = payments_[handle];
  arrivals_.emplace_hint(arrivals_.end(), added.received_at, added.reference);
  heap_bytes_ += heap_bytes_of(added);
  return handle;
}

Result<void> Ledger::add_payment(StoredPayment payment) {
  USHER_TRY_LET(handle, insert(std::move(payment)));
  if (payments_[handle].is_done()) note_done(payments_[handle]);
  return {};
}

Result<void> Ledger::add_refund(const StoredRefund& refund) {
  const Handle<StoredPayment> handle = payments_.find(bytes_of(refund.payment));
  const Amount left = handle ? payments_[handle].amount - payments_[handle].refunded : Amount{};
  if (refund.amount < Amount{} || refund.amount > left || (!handle && !refund.payment.empty())) {
    return Error{"a refund is not covered by its payment"};
  }
  if (handle && payments_[handle].is_done() && refund.is_due()) {
    return Error{"a refund is due of a payment that is done with"};
  }
  if (refunds_.contains(refund.sequence) ||
      !refund_ids_.emplace(refund.id, refund.sequence).second) {
    return Error{"a refund's id is already in use"};
  }
  heap_bytes_ += heap_bytes_of(refunds_.emplace(refund.sequence, refund).first->second);
  if (refund.is_due()) due_.insert(refund.sequence);
  if (!handle) {
    unpaid_refunds_.emplace(refund.order, refund.sequence);
    return {};
  }
  StoredPayment& payment = payments_[handle];
  payment.refunded += refund.amount;
  payment.refunds.push_back(refund.sequence);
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
  if (const auto payment = payments_.find(bytes_of(refund.payment))) {
    count_as_paid_back(payments_[payment], at);
    retire_if_settled(payments_[payment], at);
  }
  return {};
}

Result<void> Ledger::outlive_order(std::string_view reference, std::string packed_order,
                                   Instant at) {
  const Handle<StoredPayment> handle = payments_.find(bytes_of(reference));
  if (!handle || !payments_[handle].accepted || payments_[handle].outlives_order()) {
    return Error{"the payment of the archived order is unknown or bought another"};
  }
  StoredPayment& payment = payments_[handle];
  payment.archived_order = std::move(packed_order);
  heap_bytes_ += heap_bytes(payment.archived_order);
  retire_if_settled(payment, at);
  return {};
}

void Ledger::retire_if_settled(StoredPayment& payment, Instant at) {
  if (!payment.outlives_order() || payment.is_done() ||
      std::ranges::any_of(payment.refunds, [&](Sequence each) { return due_.contains(each); })) {
    return;
  }
  payment.deadline = at + kPaymentMemory;
  note_done(payment);
}

void Ledger::note_done(const StoredPayment& payment) {
  done_.payments.emplace(payment.received_at, payment.reference);
  done_.first_deadline = std::min(done_.first_deadline, payment.deadline);
  for (const Sequence refund : payment.refunds) note_times(payment, refunds_.at(refund));
}

// The clock may have been set back in between, so any of the three can be the first.
void Ledger::note_times(const StoredPayment& payment, const StoredRefund& refund) {
  const TimeSpan known = done_.times.value_or(TimeSpan{payment.received_at, payment.received_at});
  const auto [first, last] = std::minmax(
      {known.first, known.last, payment.received_at, refund.created_at, refund.settled_at});
  done_.times = {first, last};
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
  const StoredRefund& refund = refunds_.at(sequence);
  heap_bytes_ -= heap_bytes_of(refund);
  refund_ids_.erase(refund.id);
  refunds_.erase(sequence);
  due_.erase(sequence);
}

// A payment that bought nothing has one refund, and is done with when that is settled.
void Ledger::count_as_paid_back(StoredPayment& payment, Instant at) {
  if (payment.accepted || payment.is_done()) return;
  --unmatched_;
  payment.deadline = at + kPaymentMemory;
  note_done(payment);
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

const StoredPayment* Ledger::reload(StoredPayment payment, std::span<const StoredRefund> refunds) {
  if (!payment.is_done()) return nullptr;
  const auto handle = insert(std::move(payment));
  if (!handle) return nullptr;
  const StoredPayment& reloaded = payments_[*handle];
  for (const StoredRefund& refund : refunds) {
    if (refund.payment == reloaded.reference && add_refund(refund)) continue;
    drop_filed(reloaded);
    return nullptr;
  }
  return &reloaded;
}

void Ledger::drop_filed(const StoredPayment& payment) {
  for (const Sequence sequence : payment.refunds) erase_refund(sequence);
  arrivals_.erase({payment.received_at, payment.reference});
  heap_bytes_ -= heap_bytes_of(payment);
  payments_.erase(payments_.find(payment.key()));
}

msg::Payment Ledger::describe(const StoredPayment& payment) const {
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

msg::Refund describe_refund(const StoredRefund& refund) {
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

Answered answer(const State& state, const msg::ListPayments& request, Instant /*now*/,
                msg::PaymentPage& out) {
  if (!is_instant(request.from_at) || !is_instant(request.to_at)) {
    return invalid("the times must lie between the years 1970 and 9999");
  }
  // Its time and name stand for a payment's time and reference.
  USHER_TRY_LET(cursor, parse_cursor(request.after));
  using Arrival = Ledger::Arrivals::value_type;
  const Ledger::Arrivals& arrivals = state.ledger.arrivals();
  out = {};
  PageBudget budget(request.limit);
  for (auto entry = arrivals.lower_bound(std::max(Arrival(cursor.starts_at, cursor.showing),
                                                  Arrival(instant_from_ms(request.from_at), "")));
       entry != arrivals.end(); ++entry) {
    const auto& [received_at, reference] = *entry;
    if (request.to_at != 0 && to_ms(received_at) >= request.to_at) break;
    if (budget.is_spent()) {
      out.next = format_cursor({.starts_at = received_at, .showing = Name(reference)});
      break;
    }
    const StoredPayment& payment = *state.ledger.find_payment(reference);
    if (state.ledger.is_filed(payment)) {
      budget.skip();
      continue;
    }
    std::size_t parts = 0;
    for (const msg::Refund& refund :
         out.payments.emplace_back(state.ledger.describe(payment)).refunds) {
      parts += 1 + refund.tickets.size();
    }
    budget.add_result(parts);
  }
  return {};
}

Answered answer(const State& state, const msg::GetPayment& request, Instant /*now*/,
                msg::Payment& out) {
  const StoredPayment* payment = state.ledger.find_payment(request.payment);
  if (payment == nullptr)
    return refuse_unknown(Status::unknown_payment, "payment", request.payment);
  out = state.ledger.describe(*payment);
  return {};
}

}  // namespace usher::engine
