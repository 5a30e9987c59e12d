#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "client/cpp/routing/router.hpp"
#include "client/cpp/transport/wait_strategy.hpp"
#include "client/cpp/unpaid.hpp"

namespace usher::client {
namespace {

// An engine's copy of the map may lag a second behind what made it say wrong_shard.
constexpr int kMostPaymentRounds = 8;
constexpr Duration kPauseForMap{250};

// A booking that was made without a payment takes one too.
bool takes_a_payment(const msg::Order& order) { return is_unpaid(order) || order.to_pay > 0; }

bool costs_the_amount(const msg::Order& order, const msg::Sell& request) {
  return (order.to_pay > 0 ? order.to_pay : order.total) == request.amount &&
         request.reported_amount.empty() &&
         (request.currency.empty() || order.currency == request.currency);
}

// Of orders that share an id, the payment is for the one that it can buy. The least is the best.
using PayeeRank = std::tuple<bool, bool, bool, std::size_t>;
PayeeRank rank_payee(const msg::Order& order, const msg::Sell& request, std::size_t position) {
  return {!costs_the_amount(order, request), order.state != msg::OrderState::awaiting_payment,
          !takes_a_payment(order), position};
}

// None if every shard has said that it knows neither the payment nor the order.
Result<std::optional<std::size_t>, Failure> find_payee(Shards& shards, const msg::Sell& request) {
  std::optional<std::size_t> with_payment;
  std::optional<std::size_t> with_order;
  PayeeRank best;
  bool can_buy = false;
  std::map<std::size_t, Failure> failures;
  shards.take_turns([&](std::size_t position, Duration timeout) -> Result<bool, Failure> {
    // One shard's trouble must not hold up another's sales, but no refund is made without it.
    if (can_buy && shards.is_failing(position)) return true;
    const auto outcomes = shards.call_all(
        position, {msg::GetPayment{request.payment}, msg::GetOrder{request.order}}, timeout);
    if (outcomes[0]) with_payment = position;
    if (const auto order = expect<msg::Order>(outcomes[1])) {
      can_buy = can_buy || (takes_a_payment(*order) && costs_the_amount(*order, request));
      const PayeeRank rank = rank_payee(*order, request, position);
      if (!with_order || rank < best) {
        with_order = position;
        best = rank;
      }
    }
    failures.erase(position);
    for (const Outcome& outcome : outcomes) {
      // A request too malformed to look up is for the first shard to refuse.
      if (outcome || is_refused(outcome, msg::Status::unknown_payment) ||
          is_refused(outcome, msg::Status::unknown_order) ||
          is_refused(outcome, msg::Status::invalid_request)) {
        continue;
      }
      return failures[position] = outcome.error();
    }
    return with_payment.has_value();
  });
  if (with_payment) return with_payment;
  if (can_buy || failures.empty()) return with_order;
  return failures.begin()->second;
}

}  // namespace

Shards::Found route_payment(Shards& shards, msg::Sell request) {
  for (int round = 1;; ++round) {
    std::optional<std::size_t> payee = 0;
    if (shards.count() > 1) {
      const auto found = find_payee(shards, request);
      if (!found) return {0, found.error()};
      payee = *found;
    }
    request.shards_asked = payee ? 0 : static_cast<std::uint32_t>(shards.count());
    Outcome outcome = shards.call(payee.value_or(0), request);
    if (!is_refused(outcome, msg::Status::wrong_shard))
      return {payee.value_or(0), std::move(outcome)};
    if (round == kMostPaymentRounds) return {0, Failure::not_done(outcome.error().message)};
    if (!shards.finds_more()) WaitStrategy::current().until(deadline_in(kPauseForMap));
  }
}

}  // namespace usher::client
