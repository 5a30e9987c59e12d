#include "api/message_json.hpp"
#include "api/payment_fields.hpp"
#include "api/selling.hpp"

namespace usher::api {
namespace {

// The order's currency, or that of an earlier report of the payment. Empty if neither is known:
// the payment must be recorded all the same.
Result<std::string, Problem> payment_currency(client::Client& client, const msg::Sell& request) {
  const auto order = client.call(msg::GetOrder{request.order});
  if (order) return order->currency;
  if (!order.error().is(msg::Status::unknown_order)) return order.error();
  const auto payment = client.call(msg::GetPayment{request.payment});
  if (payment) return payment->currency;
  if (!payment.error().is(msg::Status::unknown_payment)) return payment.error();
  return std::string();
}

Response sell_order(client::Client& client, const Input& input) {
  const Result<std::string> given = read_currency(input, "");
  USHER_TRY(given);
  msg::Sell request{.order = input.id("order"),
                    .payment = input.text("payment"),
                    .currency = *given,
                    .provider = input.text("provider"),
                    .method = input.text("method")};
  if (given->empty()) {
    const auto known = payment_currency(client, request);
    USHER_TRY(known);
    request.currency = *known;
  }
  USHER_TRY(read_payment_amount(input, request));
  return answer(client, std::move(request));
}

Response refund_order(client::Client& client, const Input& input) {
  msg::RefundOrder request{.refund = input.id("refund"),
                           .order = input.id("order"),
                           .codes = input.texts("tickets"),
                           .version = input.count("version"),
                           .all = !names_items(input) && !input.has("tickets")};
  if (input.has("tickets") && request.codes.empty()) {
    return client::Failure::refused(msg::Status::no_seats, {"name at least one ticket's code"});
  }
  if (input.has("version") && request.version == 0) return Error{"version: the first is 1"};
  if (input.has("showing") && !names_items(input)) {
    return Error{"name the seats or places to refund in that showing"};
  }
  const auto order = client.call(msg::GetOrder{request.order});
  USHER_TRY(order);
  USHER_TRY(check_currency(input, *order));
  if (names_items(input)) {
    const auto basket = read_basket(client, input, *order);
    USHER_TRY(basket);
    request.items = basket->items;
  }
  if (input.has("amount")) {
    const auto amount = read_amount(input.text("amount"), order->currency);
    USHER_TRY(amount);
    request.amount = *amount;
  }
  return answer(client, std::move(request));
}

}  // namespace

std::vector<Operation> payment_operations() {
  return {
      {"sell",
       "Report a payment for an order",
       "POST /v1/orders/{order}/payments",
       msg::Sell::kRole,
       {kOrderField,
        {"payment", Type::text, "The provider's reference", Use::required},
        {"amount", Type::amount, "What was paid", Use::required},
        kCurrencyField,
        kProviderField,
        kMethodField},
       sell_order},
      {"refund", "Take back all or some tickets of a sold order", "POST /v1/orders/{order}/refunds",
       msg::RefundOrder::kRole,
       with_item_fields(
           {kOrderField,
            {"refund", Type::new_id,
             "The refund's id, which makes a resend safe (default: random)"},
            {"tickets", Type::names, "The very ticket to take back, by its code", Use::optional,
             "ticket"},
            {"version", Type::count, "Only if the order is at this version"},
            {"amount", Type::amount, "What to pay back (default: what was paid for the tickets)"},
            kCurrencyField,
            {"showing", Type::text, "The showing of the seats, if the order has several"}}),
       refund_order},
      {"refunds",
       "List the refunds that are due",
       "GET /v1/refunds",
       msg::ListRefunds::kRole,
       {{"include_settled", Type::boolean, "Include those that are settled", Use::optional, "all"},
        {"showing", Type::text, "Only those made by cancelling this showing"},
        {"limit", Type::count, "The most to list (default: no limit)"},
        kAfterField},
       [](client::Client& client, const Input& input) {
         return listing(client, input,
                        msg::ListRefunds{.include_settled = input.boolean("include_settled"),
                                         .showing = input.text("showing")},
                        &msg::RefundPage::refunds, SIZE_MAX);
       }},
      {"refunds settle",
       "Record that a refund has been paid back",
       "POST /v1/refunds/{refund}/settle",
       msg::SettleRefund::kRole,
       {{"refund", Type::id, "The refund's id", Use::subject},
        {"change", Type::id, "An id of your own, which tells you from others with the same token"}},
       [](client::Client& client, const Input& input) {
         return answer(client, msg::SettleRefund{input.id("refund"), input.id("change")});
       }},
      {"payment",
       "Show a payment and its refunds",
       "GET /v1/payments/{payment}",
       msg::GetPayment::kRole,
       {{"payment", Type::text, "The provider's reference", Use::subject}},
       [](client::Client& client, const Input& input) {
         return answer(client, msg::GetPayment{input.text("payment")});
       }},
  };
}

}  // namespace usher::api
