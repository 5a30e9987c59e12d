#include "engine/history/former_orders.hpp"

#include "engine/orders/saved_order.hpp"
#include "engine/payments/funds.hpp"

namespace usher::engine {
namespace {

// A shop can report any number of payments for one order.
constexpr std::size_t kMostCopies = 16;
constexpr std::size_t kMostRefundsSearched = 256;

// The order's payment may be filed before the refund is settled, so the copy stands without it.
std::string pack_without_payment(const State& state, const StoredOrder& order) {
  SavedOrder saved = saved_order(state, order);
  if (order.payment && saved.extras) {
    const StoredPayment& payment = state.ledger[order.payment];
    saved.extras->payment = {};
    saved.extras->funds = funds_of(state, order);
    saved.extras->notes.push_back({.kind = HistoryKind::paid,
                                   .at = payment.received_at,
                                   .amount = payment.amount,
                                   .subject = std::string(payment.reference),
                                   .source = state.ledger.source_of(payment)});
  }
  return pack_order(saved);
}

}  // namespace

std::optional<KnownOrder> find_known_order(const State& state, const OrderId& id,
                                           Sequence made_by) {
  const OrderHandle live = state.orders.find(id);
  if (live && state.orders[live].created.sequence <= made_by)
    return KnownOrder(state, state.orders[live]);
  const Ledger& ledger = state.ledger;
  for (const RefundKey key : ledger.latest_refunds_about(id, kMostRefundsSearched)) {
    const StoredRefund& refund = ledger.refunds().at(key);
    if (ledger.is_filed(refund)) continue;
    for (const std::string_view packed : ledger.former_orders_of(refund)) {
      if (packed.empty()) continue;
      StoredOrder order;
      const Result<Name> buyer = unpack_order(state, packed, order);
      if (buyer && order.id == id && order.created.sequence <= made_by)
        return KnownOrder(std::move(order), *buyer);
    }
  }
  return std::nullopt;
}

std::optional<KnownOrder> find_payer(const State& state, const StoredRefund& refund) {
  const StoredPayment* payment = state.ledger.find_payment(refund.payment);
  if (payment == nullptr || !payment->outlives_order()) {
    return find_known_order(state, payment != nullptr ? payment->order : refund.order,
                            refund.sequence);
  }
  StoredOrder order;
  const Result<Name> buyer = unpack_order(state, payment->archived_order(), order);
  if (!buyer) return std::nullopt;
  return KnownOrder(std::move(order), *buyer);
}

void keep_if_owed(State& state, const OrderId& id) {
  Ledger& ledger = state.ledger;
  const std::vector<RefundKey> keys = ledger.latest_refunds_about(id, kMostRefundsSearched);
  const OrderHandle handle = keys.empty() ? OrderHandle{} : state.orders.find(id);
  if (!handle) return;
  const StoredOrder& order = state.orders[handle];
  std::size_t copies = 0;
  for (const RefundKey key : keys) {
    const StoredRefund& refund = ledger.refunds().at(key);
    if (!refund.is_due() || refund.order != id || refund.sequence < order.created.sequence ||
        refund.payment == ledger.reference_of(order.payment)) {
      continue;
    }
    if (ledger.keep_former_order({key, pack_without_payment(state, order)}) &&
        ++copies == kMostCopies) {
      return;
    }
  }
}

}  // namespace usher::engine
