// The commands on orders and payments that need more than their arguments: a plan, a currency or a
// version.

#include "api/catalogue.hpp"
#include "api/commands/basket.hpp"
#include "api/slots/room_slots.hpp"
#include "api/slots/weekly_bookings.hpp"
#include "base/money.hpp"
#include "base/random.hpp"

namespace usher::api {
namespace {

Result<std::vector<std::string>, Problem> read_order_showings(client::Client& client,
                                                              const Input& input) {
  USHER_TRY_LET(by_room, selects_slots(input, "showings"));
  if (input.has("season")) {
    if (by_room || input.has("showings")) return Error{"name a season or showings, not both"};
    // The engine takes the same seats in the others.
    USHER_TRY_LET(season, client.call(msg::GetSeason{input.text("season")}));
    season.showings.resize(1);
    return std::move(season.showings);
  }
  if (by_room) return select_consecutive_slots(client, input);
  return input.texts("showings");
}

template <class Op>
Result<Op, Problem> read_new_order(client::Client& client, const Input& input,
                                   const std::vector<std::string>& showings) {
  USHER_TRY_LET(basket, read_basket(client, input, showings));
  USHER_TRY_LET(request, read_request<Op>(client, input, {.currency = basket.currency}));
  request.items = std::move(basket.items);
  // Only with types, so that a request without any keeps the fingerprint that it always had.
  request.staff = input.is_by_staff() && !request.types.empty();
  if constexpr (std::is_same_v<Op, msg::Book>) {
    if (input.has("payment")) {
      USHER_TRY_LET(given, given_units(input));
      request.currency = given.currency.empty() ? basket.currency : given.currency;
      USHER_TRY_LET(
          paid, read_paid_amount(input.view("amount"), request.currency, request.reported_amount));
      request.amount = paid;
    }
  }
  return std::move(request);
}

template <class Op>
Response make_order(client::Client& client, const Input& input) {
  USHER_TRY_LET(showings, read_order_showings(client, input));
  USHER_TRY_LET(request, read_new_order<Op>(client, input, showings));
  return answer(client, input, std::move(request));
}

// Without a version, the change is to the order as it stands now.
template <class Op>
Response change_order(client::Client& client, const Input& input) {
  USHER_TRY_LET(order, client.call(msg::GetOrder{input.id("order")}));
  USHER_TRY_LET(units, units_of(input, order));
  USHER_TRY_LET(request, read_request<Op>(client, input, units));
  if constexpr (std::is_same_v<Op, msg::RefundOrder>) {
    // A refund is checked against a version only if one is given, and need name no items.
    request.all = !names_items(input) && !input.has("tickets");
    if (!names_items(input)) return answer(client, input, std::move(request));
  } else if constexpr (requires { request.version; }) {
    if (!input.has("version")) request.version = order.version;
  }
  if constexpr (requires { request.items; }) {
    USHER_TRY_LET(basket, read_basket(client, input, order));
    request.items = std::move(basket.items);
  }
  return answer(client, input, std::move(request));
}

// Only a payment sells a lock, and a buyer cannot report one. Other free seats can be booked
// instead, but those of a waiting list's offer would go to the next in line.
Response check_out_as_buyer(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::Checkout>(client, input));
  const auto is_free_offer = [](const auto& order) {
    return order && order->offer && order->total == 0;
  };
  const auto order = client.call(request);
  if (is_free_offer(order)) {
    return answer(client, input,
                  msg::Sell{.order = request.order,
                            .payment = "free-" + to_string(request.order),
                            .currency = order->currency});
  }
  if (order) return respond_to_change(client, input, *order);
  if (!order.error().is(msg::Status::wrong_state)) return order.error();
  const auto now = client.call(msg::GetOrder{request.order});
  if (is_free_offer(now) && now->state == msg::OrderState::sold)
    return respond(client, input, *now);
  return order.error();
}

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

Response run_lock(client::Client& client, const Input& input) {
  return make_order<msg::Lock>(client, input);
}

Response run_book(client::Client& client, const Input& input) {
  if (input.has("payment") != input.has("amount")) return Error{"payment and amount go together"};
  if (asks_to_repeat(input)) return book_weekly(client, input, read_new_order<msg::Book>);
  return make_order<msg::Book>(client, input);
}

// The counter refuses a wrong amount, records nothing, and names the total. A payment that has a
// `reported_amount` is wrong whatever the total is.
Response run_quote(client::Client& client, const Input& input) {
  USHER_TRY_LET(showings, read_order_showings(client, input));
  USHER_TRY_LET(sale, read_new_order<msg::Book>(client, input, showings));
  sale.order = SystemRandom().uuid();
  sale.counter = true;
  sale.payment = "quote-" + to_string(sale.order);
  sale.reported_amount = "0";
  const auto sold = client.call(std::move(sale));
  if (sold) return client::Failure::refused(msg::Status::internal_error, {"a quote made a sale"});
  const msg::Refusal& facts = sold.error().facts;
  if (!sold.error().is(msg::Status::invalid_amount) || facts.limit != "total") return sold.error();
  USHER_TRY_LET(showing, client.basis(facts.showing));
  return json::object{
      {"total", format_amount({static_cast<std::int64_t>(facts.allowed)}, showing.currency)},
      {"currency", showing.currency}};
}

Response run_checkout(client::Client& client, const Input& input) {
  if (input.has("adjustments")) return change_order<msg::Checkout>(client, input);
  if (!input.is_by_staff()) return check_out_as_buyer(client, input);
  return send_as_given<msg::Checkout>(client, input);
}

Response run_swap(client::Client& client, const Input& input) {
  return change_order<msg::Swap>(client, input);
}

Response run_cancel(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::Cancel>(client, input));
  USHER_TRY_LET(tickets, read_tickets(client, input));
  // Without an id, the engine knows a second cancel of the whole order for a resend.
  if (tickets.empty() && !input.has_own_id("change")) request.change = {};
  request.items = std::move(tickets);
  return answer(client, input, std::move(request));
}

Response run_step_out(client::Client& client, const Input& input) {
  return change_order<msg::StepOut>(client, input);
}

Response run_sell(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::Sell>(client, input));
  if (request.currency.empty()) {
    USHER_TRY_LET(known, payment_currency(client, request));
    request.currency = known;
  }
  USHER_TRY_LET(paid,
                read_paid_amount(input.view("amount"), request.currency, request.reported_amount));
  request.amount = paid;
  return answer(client, input, std::move(request));
}

Response run_refund_order(client::Client& client, const Input& input) {
  if (input.has("tickets") && input.texts("tickets").empty()) {
    return client::Failure::refused(msg::Status::no_seats, {"name at least one ticket's code"});
  }
  if (input.has("version") && input.count("version") == 0) return Error{"version: the first is 1"};
  if (input.has("showing") && !names_items(input)) {
    return Error{"name the seats or places to refund in that showing"};
  }
  return change_order<msg::RefundOrder>(client, input);
}

}  // namespace usher::api
