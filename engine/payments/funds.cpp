#include "engine/payments/funds.hpp"

#include <algorithm>
#include <ranges>

#include "engine/state.hpp"

namespace usher::engine {

Balance balance_of(const State& state, const StoredOrder& order) {
  Balance balance;
  for (const Fund& fund : order.stored_funds()) {
    balance.paid += fund.amount;
    balance.refunded += fund.refunded;
    balance.passed_on += fund.passed_on;
  }
  if (!order.payment || !order.stored_funds().empty()) return balance;
  const StoredPayment& payment = state.ledger[order.payment];
  return {payment.amount, payment.refunded()};
}

std::vector<Fund> funds_of(const State& state, const StoredOrder& order) {
  if (!order.stored_funds().empty()) return order.extras->funds;
  if (!order.payment) return {};
  const StoredPayment& payment = state.ledger[order.payment];
  return {{std::string(payment.reference), payment.amount, payment.refunded()}};
}

std::vector<MoneyPart> draw_from(std::vector<Fund>& funds, Amount amount) {
  std::vector<MoneyPart> parts;
  for (Fund& fund : std::views::reverse(funds)) {
    const Amount part = std::min(amount, fund.left());
    if (part == Amount{}) continue;
    parts.push_back({fund.payment, part});
    fund.passed_on += part;
    amount = amount - part;
  }
  USHER_CHECK(amount == Amount{});
  return parts;
}

Result<void> charge_fund(const State& state, StoredOrder& order, const MoneyPart& part,
                         Amount Fund::* as) {
  // Until money is passed on, the ledger says all.
  if (part.amount == Amount{} || (order.stored_funds().empty() && as == &Fund::refunded)) return {};
  std::vector<Fund> funds = funds_of(state, order);
  const auto fund = std::ranges::find(funds, part.payment, &Fund::payment);
  if (fund == funds.end() || part.amount < Amount{} || part.amount > fund->left()) {
    return Error{"the order does not hold that much of the payment"};
  }
  (*fund).*as += part.amount;
  order.need_extras().funds = std::move(funds);
  return {};
}

Result<void> receive_funds(State& state, StoredOrder& order, std::span<const MoneyPart> parts) {
  if (parts.empty()) return {};
  std::vector<Fund> funds = funds_of(state, order);
  for (const MoneyPart& part : parts) funds.insert(funds.begin(), {part.payment, part.amount});
  order.need_extras().funds = std::move(funds);
  return hold_funds(state, order);
}

Result<void> hold_funds(State& state, const StoredOrder& order) {
  if (order.stored_funds().size() > kMaxPaymentsPerOrder) {
    return Error{"an order has too many payments"};
  }
  for (const Fund& fund : order.stored_funds()) {
    if (!is_payable(fund.refunded) || !is_payable(fund.passed_on) || !is_payable(fund.left()) ||
        fund.payment.empty()) {
      return Error{"an order's money is out of range"};
    }
    if (fund.payment != state.ledger.reference_of(order.payment)) {
      USHER_TRY(state.ledger.hold(fund.payment));
    }
  }
  return {};
}

void release_funds(State& state, const StoredOrder& order, Instant at) {
  for (const Fund& fund : order.stored_funds()) {
    if (fund.payment != state.ledger.reference_of(order.payment)) {
      state.ledger.release(fund.payment, at);
    }
  }
}

}  // namespace usher::engine
