#include "api/message_json.hpp"
#include "api/payment_fields.hpp"
#include "api/selling.hpp"
#include "api/slots/room_slots.hpp"

namespace usher::api {
namespace {

constexpr Pair kAdjustmentPair{
    "LABEL=AMOUNT",
    {{{"label", Type::text, "What it is for", Use::required},
      {"amount", Type::amount, "What it adds to the total", Use::required}}}};
constexpr Field kAdjustmentsField =
    pairs_field("adjustments", kAdjustmentPair, "Fees, or below zero coupons", "adjust");

std::vector<Field> new_order_fields(std::initializer_list<Field> more) {
  std::vector<Field> fields = with_item_fields(
      {{"showings", Type::names, "The same seats are taken in each", Use::optional_subject,
        "showing"},
       kBuyerField,
       {"order", Type::new_id, "The order's id, which makes a resend safe (default: random)"}});
  std::ranges::copy(best_fields(), std::back_inserter(fields));
  fields.push_back(kAdjustmentsField);
  fields.push_back({"allocation", Type::text, "Take seats that were set aside under this name"});
  fields.push_back({"device", Type::text, "The buyer's device, for seats_per_device"});
  fields.push_back({"identity", Type::text, "An identity document's number; only a hash is kept"});
  fields.push_back({"address", Type::text, "The buyer's address; only a hash is kept"});
  fields.insert(fields.end(), more);
  return with_room_fields(std::move(fields));
}

Result<void, Problem> read_adjustments(const Input& input, std::string_view currency,
                                       std::vector<msg::Adjustment>& adjustments) {
  for (const Input& adjustment : input.items("adjustments")) {
    const auto amount = read_amount(adjustment.text("amount"), currency);
    USHER_TRY(amount);
    adjustments.push_back({adjustment.text("label"), *amount});
  }
  return {};
}

Result<std::vector<std::string>, Problem> read_order_showings(client::Client& client,
                                                              const Input& input) {
  const Result<bool> by_room = selects_slots(input, "showings");
  USHER_TRY(by_room);
  if (*by_room) return select_consecutive_slots(client, input);
  return input.texts("showings");
}

// Fills in what a lock and a booking share, and returns the currency.
Result<std::string, Problem> read_new_order(client::Client& client, const Input& input,
                                            auto& request) {
  const auto showings = read_order_showings(client, input);
  USHER_TRY(showings);
  const auto basket = read_basket(client, input, *showings);
  USHER_TRY(basket);
  request.order = input.id("order");
  request.buyer = input.text("buyer");
  request.items = basket->items;
  request.allocation = input.text("allocation");
  request.device = input.text("device");
  request.identity = input.text("identity");
  request.address = input.text("address");
  USHER_TRY(read_adjustments(input, basket->currency, request.adjustments));
  return basket->currency;
}

Response lock_order(client::Client& client, const Input& input) {
  msg::Lock request{.duration_ms = input.duration("duration").count()};
  USHER_TRY(read_new_order(client, input, request));
  return answer(client, std::move(request));
}

Response book_order(client::Client& client, const Input& input) {
  if (input.has("payment") != input.has("amount")) return Error{"payment and amount go together"};
  msg::Book request{.payment = input.text("payment"),
                    .free_only = input.boolean("free_only"),
                    .counter = input.boolean("counter"),
                    .provider = input.text("provider"),
                    .method = input.text("method"),
                    .till = input.text("till")};
  const auto showing_currency = read_new_order(client, input, request);
  USHER_TRY(showing_currency);
  if (input.has("payment")) {
    const Result<std::string> currency = read_currency(input, *showing_currency);
    USHER_TRY(currency);
    request.currency = *currency;
    USHER_TRY(read_payment_amount(input, request));
  }
  return answer(client, std::move(request));
}

Response check_out_order(client::Client& client, const Input& input) {
  msg::Checkout request{input.id("order"), input.text("buyer")};
  if (input.has("adjustments")) {
    const auto order = client.call(msg::GetOrder{request.order});
    USHER_TRY(order);
    USHER_TRY(check_currency(input, *order));
    USHER_TRY(read_adjustments(input, order->currency, request.adjustments));
  }
  return answer(client, std::move(request));
}

Response swap_tickets(client::Client& client, const Input& input) {
  const auto order = client.call(msg::GetOrder{input.id("order")});
  USHER_TRY(order);
  const auto basket = read_basket(client, input, *order);
  USHER_TRY(basket);
  return answer(client,
                msg::Swap{.order = order->order,
                          .buyer = input.text("buyer"),
                          .version = input.has("version") ? input.count("version") : order->version,
                          .items = basket->items,
                          .change = input.id("change")});
}

Response list_orders(client::Client& client, const Input& input) {
  const auto state = read_state<msg::OrderState>(input);
  USHER_TRY(state);
  const msg::ListOrders request{.buyer = input.text("buyer"),
                                .showing = input.text("showing"),
                                .payment = input.text("payment"),
                                .state = *state};
  return listing(client, input, request, &msg::OrderPage::orders);
}

}  // namespace

std::vector<Operation> order_operations() {
  return {
      {"lock", "Hold seats or places for a buyer", "POST /v1/orders", msg::Lock::kRole,
       new_order_fields({{"duration", Type::duration, "How long (default: the policy's lock_time)",
                          Use::optional, "for"}}),
       lock_order},
      {"book", "Sell seats or places at once", "POST /v1/bookings", msg::Book::kRole,
       new_order_fields(
           {{"payment", Type::text, "The payment's reference; without one it can be paid later"},
            {"amount", Type::amount, "What was paid"},
            {"free_only", Type::boolean, "Refuse it unless every ticket is free"},
            {"counter", Type::boolean,
             "A walk-in sale: no buyer limits, and its total is recorded as paid"},
            {"till", Type::text, "Which counter took the money"},
            kMethodField,
            kProviderField,
            kCurrencyField}),
       book_order},
      buyer_operation<msg::Renew>("renew", "Give a lock more time",
                                  "POST /v1/orders/{order}/renew"),
      {"checkout",
       "Fix an order's total and start the time to pay",
       "POST /v1/orders/{order}/checkout",
       msg::Checkout::kRole,
       {kOrderField, kBuyerField, kAdjustmentsField, kCurrencyField},
       check_out_order},
      {"swap", "Replace an order's tickets in a showing, or change nothing",
       "POST /v1/orders/{order}/swap", msg::Swap::kRole,
       with_item_fields(
           {kOrderField,
            kBuyerField,
            {"showing", Type::text, "Which of the order's showings, if it has several"},
            kVersionField,
            {"change", Type::new_id,
             "The swap's id, which makes a resend safe (default: random)"}}),
       swap_tickets},
      buyer_operation<msg::Release>("release", "Give up an unpaid order",
                                    "POST /v1/orders/{order}/release"),
      buyer_operation<msg::Cancel>("cancel", "Give up a booking for which nothing was paid",
                                   "POST /v1/orders/{order}/cancel"),
      {"order",
       "Show an order",
       "GET /v1/orders/{order}",
       msg::GetOrder::kRole,
       {kOrderField},
       [](client::Client& client, const Input& input) {
         return answer(client, msg::GetOrder{input.id("order")});
       }},
      {"orders",
       "List orders",
       "GET /v1/orders",
       msg::ListOrders::kRole,
       {{"buyer", Type::text, "Only this buyer's"},
        {"showing", Type::text, "Only those for this showing"},
        {"payment", Type::text, "Only the one with this payment"},
        {"state", Type::text, "Only those in this state, such as locked or sold"},
        kLimitField,
        kAfterField},
       list_orders},
  };
}

}  // namespace usher::api
