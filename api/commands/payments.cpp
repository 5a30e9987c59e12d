// Payments and refunds.

#include "api/catalogue.hpp"
#include "api/commands/basket.hpp"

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

}  // namespace

Response run_sell(client::Client& client, const Input& input) {
  auto request = read_request<msg::Sell>(client, input);
  USHER_TRY(request);
  if (request->currency.empty()) {
    const auto known = payment_currency(client, *request);
    USHER_TRY(known);
    request->currency = *known;
  }
  const auto paid =
      read_paid_amount(input.view("amount"), request->currency, request->reported_amount);
  USHER_TRY(paid);
  request->amount = *paid;
  return answer(client, *std::move(request));
}

Response run_refund_order(client::Client& client, const Input& input) {
  if (input.has("tickets") && input.texts("tickets").empty()) {
    return client::Failure::refused(msg::Status::no_seats, {"name at least one ticket's code"});
  }
  if (input.has("version") && input.count("version") == 0) return Error{"version: the first is 1"};
  if (input.has("showing") && !names_items(input)) {
    return Error{"name the seats or places to refund in that showing"};
  }
  const auto order = client.call(msg::GetOrder{input.id("order")});
  USHER_TRY(order);
  const auto units = units_of(input, *order);
  USHER_TRY(units);
  auto request = read_request<msg::RefundOrder>(client, input, *units);
  USHER_TRY(request);
  request->all = !names_items(input) && !input.has("tickets");
  if (names_items(input)) {
    auto basket = read_basket(client, input, *order);
    USHER_TRY(basket);
    request->items = std::move(basket->items);
  }
  return answer(client, *std::move(request));
}

Response run_list_refunds(client::Client& client, const Input& input) {
  return send_as_given<msg::ListRefunds, SIZE_MAX>(client, input);
}

}  // namespace usher::api
