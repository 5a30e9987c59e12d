// The decisions in which money moves.
#pragma once

#include <boost/describe/class.hpp>

#include "engine/orders/order_decisions.hpp"
#include "engine/payments/ledger.hpp"

namespace usher::engine {

struct RefundFacts {
  RefundId id;
  Name payment;
  OrderId order;
  Amount amount;
  Currency currency;
  msg::RefundReason reason{};
  Name showing;  // the showing whose cancelling caused it
};
BOOST_DESCRIBE_STRUCT(RefundFacts, (), (id, payment, order, amount, currency, reason, showing))

// A payment of the whole total buys an unpaid order, or an expired one whose places are free.
struct OrderSold {
  static constexpr DecisionType kType{20, "order_sold"};
  OrderFacts order;
  Name payment;
  std::optional<VisitPlan> visit;
};
BOOST_DESCRIBE_STRUCT(OrderSold, (), (order, payment, visit))

// A payment bought nothing, and all of it is due back.
struct PaymentUnmatched {
  static constexpr DecisionType kType{21, "payment_unmatched"};
  RefundFacts refund;
};
BOOST_DESCRIBE_STRUCT(PaymentUnmatched, (), (refund))

// All the tickets that an order has left come back, and it ends.
struct OrderRefunded {
  static constexpr DecisionType kType{22, "order_refunded"};
  OrderFacts order;
  RefundFacts refund;
  Fingerprint fingerprint{};
  Name by;
};
BOOST_DESCRIBE_STRUCT(OrderRefunded, (), (order, refund, fingerprint, by))

// Some tickets come back, and the order goes on with the rest.
struct TicketsRefunded {
  static constexpr DecisionType kType{23, "tickets_refunded"};
  OrderFacts order;
  TicketsByShowing refunded;
  RefundFacts refund;
  Fingerprint fingerprint{};
  Name by;
  OrderState state{};  // which stays
  std::optional<VisitPlan> visit;
};
BOOST_DESCRIBE_STRUCT(TicketsRefunded, (), (order, refunded, refund, fingerprint, by, state, visit))

struct RefundSettled {
  static constexpr DecisionType kType{24, "refund_settled"};
  RefundFacts refund;
  Name by;
};
BOOST_DESCRIBE_STRUCT(RefundSettled, (), (refund, by))

// This is housekeeping and no event.
struct PaymentForgotten {
  static constexpr DecisionType kType{25, "payment_forgotten"};
  Name payment;
};
BOOST_DESCRIBE_STRUCT(PaymentForgotten, (), (payment))

Result<void> apply(State& state, Stamp stamp, const OrderSold& decision);
Result<void> apply(State& state, Stamp stamp, const PaymentUnmatched& decision);
Result<void> apply(State& state, Stamp stamp, const OrderRefunded& decision);
Result<void> apply(State& state, Stamp stamp, const TicketsRefunded& decision);
Result<void> apply(State& state, Stamp stamp, const RefundSettled& decision);
Result<void> apply(State& state, Stamp stamp, const PaymentForgotten& decision);

// Lists the refund as due, unless it is of nothing. For apply() only.
Result<void> open_refund(State& state, Stamp stamp, const RefundFacts& facts,
                         Fingerprint fingerprint, const Name& by);

// Records a payment of the order's total as the one that bought it. For apply() only.
Result<void> accept_payment(State& state, Stamp stamp, OrderHandle handle, const Name& reference);

}  // namespace usher::engine
