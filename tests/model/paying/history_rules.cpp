// An order's history is not predicted entry by entry. It must agree with all that the model knows
// of the order's money, scans and end.

#include "tests/model/paying/paying.hpp"

namespace usher::model {
namespace {

using msg::HistoryKind;
using Entries = std::vector<msg::HistoryEntry>;

const Order* payer_of(World& world, const msg::Refund& refund) {
  if (const Order* archived = find_by(world.archived_orders, refund.payment, &Order::payment))
    return archived;
  const msg::Payment* payment = world.payment(refund.payment);
  return world.order(payment != nullptr ? payment->order : refund.order);
}

// Each of its own refunds is told once, as it stands, and so is what is due to its buyer.
bool tells_of_refunds(World& world, const Order& order, const msg::OrderHistory& told) {
  std::int64_t own_due = 0;
  for (std::size_t at = order.refunds_before; at < world.refunds_made.size(); ++at) {
    const Refund* known = world.refund(world.refunds_made[at]);
    if (known == nullptr || known->details.order != order.id ||
        world.filed_payments.contains(known->details.payment)) {
      continue;
    }
    const msg::Refund& refund = known->details;
    const Order* payer = payer_of(world, refund);
    const bool is_to_another = payer != nullptr && payer->buyer != order.buyer;
    const auto is_it = [&](const msg::HistoryEntry& entry) {
      return entry.refund == refund.refund && entry.reason == refund.reason &&
             entry.amount == refund.amount && entry.at == refund.created_at &&
             (entry.refund_state == msg::RefundState::due) == (refund.settled_at == 0) &&
             entry.to_payer.has_value() == is_to_another;
    };
    if (std::ranges::count_if(told.history, is_it) != 1) return false;
    if (refund.settled_at == 0 && !is_to_another && refund.currency == order.currency)
      own_due += refund.amount;
  }
  for (const msg::HistoryEntry& entry : told.history) {
    if (entry.refund.is_nil()) continue;
    if (world.refund(entry.refund) == nullptr) return false;
    // These come back for tickets that it gave away.
    if (!entry.other_order.is_nil() && entry.refund_state == msg::RefundState::due)
      own_due += entry.amount.value_or(0);
  }
  return told.order && told.order->refund_due.value_or(0) == own_due;
}

bool tells_of_life(const Order& order, const Entries& entries) {
  const auto count = [&](HistoryKind kind) {
    return std::ranges::count(entries, kind, &msg::HistoryEntry::kind);
  };
  const auto is_standing_scan = [](const msg::HistoryEntry& entry) {
    return (entry.kind == HistoryKind::scanned || entry.kind == HistoryKind::exited) &&
           !entry.undone;
  };
  const auto is_last_end = [](const msg::HistoryEntry& entry) {
    return entry.kind == HistoryKind::ended && entry.end_reason != msg::EndReason::timed_out;
  };
  const auto passages = total_of(
      order.tickets, [](const Ticket& ticket) { return std::ssize(ticket.standing_passages()); });
  return !entries.empty() && entries[0].kind == HistoryKind::made &&
         entries[0].at == order.created_at &&
         std::ranges::is_sorted(entries.begin() + 1, entries.end(), {}, &msg::HistoryEntry::at) &&
         count(HistoryKind::paid) == !order.payment.empty() &&
         count(HistoryKind::checked_out) == order.was_checked_out &&
         count(HistoryKind::declined) == std::ssize(order.declined) &&
         (count(HistoryKind::checked_in) > 0) == (order.visit && order.visit->arrived_at != 0) &&
         std::ranges::count_if(entries, is_standing_scan) == passages &&
         std::ranges::count_if(entries, is_last_end) == !(order.is_live() || order.has_expired());
}

// One that has left memory is found only for a refund, and always while its own payment owes one.
Expected expect_former(World& world, const Uuid& id, const msg::OrderHistory* told) {
  bool has_refund = false;
  bool must_be_found = false;
  for (const Refund& each : world.refunds) {
    const msg::Refund& refund = each.details;
    const Order* payer = find_by(world.archived_orders, refund.payment, &Order::payment);
    const bool is_payer = payer != nullptr && payer->id == id;
    has_refund = has_refund || is_payer || refund.order == id;
    must_be_found = must_be_found || (is_payer && refund.settled_at == 0);
  }
  if (has_refund && told != nullptr && told->order && told->order->order == id &&
      told->order->archived) {
    return *told;
  }
  return must_be_found ? Expected(msg::OrderHistory{}) : only(Status::unknown_order);
}

}  // namespace

Expected expect(World& world, const msg::GetHistory& request, const Call& call) {
  const auto* told = std::get_if<msg::OrderHistory>(&call.reply.body);
  const Order* order = world.order(request.order);
  if (order == nullptr) return expect_former(world, request.order, told);
  msg::Order described = describe(world, *order);
  if (told == nullptr || !told->order || !tells_of_refunds(world, *order, *told) ||
      !tells_of_life(*order, told->history)) {
    return msg::OrderHistory{described};
  }
  described.refund_due = told->order->refund_due;
  described.paid_back = told->order->paid_back;
  if (!order->is_live()) described.end_reason = told->order->end_reason.value_or(msg::EndReason{});
  return msg::OrderHistory{described, told->history};
}

Expected expect(World& world, const msg::DeclinePayment& request, const Call& /*call*/) {
  Order* order = world.order(request.order);
  if (order == nullptr) return only(Status::unknown_order);
  if (!order->has_money() && order->state != OrderState::released && !order->is_given_up() &&
      archive_of(world, *order) == nullptr) {
    order->declined.insert(request.payment);
  }
  return describe(world, *order);
}

}  // namespace usher::model
