#include "web/payments/callback.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "api/catalogue.hpp"
#include "base/clock.hpp"
#include "base/crypto.hpp"
#include "base/money.hpp"
#include "base/split.hpp"
#include "base/text.hpp"

namespace usher::web {
namespace {

struct PaymentReport {
  bool succeeded = false;
  // As `sell` takes them.
  json::object arguments;
};

// Empty if it is absent or null. Some providers' ids are numbers.
std::string text_of_member(json::object& data, std::string_view name) {
  const json::value& value = data[name];
  if (value.is_string()) return std::string(value.get_string());
  return value.is_int64() || value.is_uint64() ? json::serialize(value) : "";
}

// Money has moved, so only what cannot be done without is left for `sell` to refuse: the reference,
// and an amount as text, since a number might count either major or minor units.
json::object arguments_of_sale(json::object& data) {
  json::object arguments;
  if (const std::string payment = text_of_member(data, "payment"); !payment.empty()) {
    arguments["payment"] = payment;
  }
  if (const json::value& amount = data["amount"]; !amount.is_null()) arguments["amount"] = amount;

  // No order has the id that stands in for an unreadable one, so that payment is due back.
  const std::string order = text_of_member(data, "order");
  const Result<Uuid> id = parse_uuid(trim(order));
  arguments["order"] =
      to_string(id && !id->is_nil() ? *id : derived_id("usher unknown orders", order));

  const std::string currency(trim(text_of_member(data, "currency")));
  if (!currency.empty()) {
    const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0; };
    const bool is_code = currency.size() == 3 && std::ranges::all_of(currency, is_letter);
    arguments["currency"] = is_code ? std::string_view(currency) : kNoCurrency;
  }
  for (const std::string_view note : {"provider", "method"}) {
    const std::string name = text_of_member(data, note);
    if (!name.empty() && name.size() <= kMaxNameBytes && !has_control_characters(name)) {
      arguments[note] = name;
    }
  }
  return arguments;
}

// Members that it does not know are ignored, but a type is not: a misspelt one would lose
// money.
Result<PaymentReport> parse_payment_report(std::string_view body) {
  json::error_code error;
  json::value message = json::parse(body, error);
  if (error) return Error{"the body is not JSON: " + error.message()};
  json::object* members = message.if_object();
  if (members == nullptr || !(*members)["data"].is_object()) {
    return Error{"the body must be an object with `type` and an object `data`"};
  }
  const json::string* type = (*members)["type"].if_string();
  if (type == nullptr || (*type != kPaymentSucceeded && *type != kPaymentFailed)) {
    return Error{fmt::format("type: give {} or {}", kPaymentSucceeded, kPaymentFailed)};
  }
  return PaymentReport{.succeeded = *type == kPaymentSucceeded,
                       .arguments = arguments_of_sale(members->at("data").as_object())};
}

HttpReply reply_to_unsold(const api::Problem& problem) {
  const std::optional<client::Failure>& failure = problem.failure;
  if (!failure || failure->is(msg::Status::invalid_request) ||
      failure->is(msg::Status::invalid_amount) || failure->is(msg::Status::payment_reused)) {
    return problem;
  }
  if (failure->is(msg::Status::refund_due)) {
    json::object recorded{{"result", "refund_due"}};
    if (const json::value* refund = problem.facts.if_contains("refund")) {
      recorded["refund"] = *refund;
    }
    return recorded;
  }
  // Money has moved and is not yet recorded. Whatever stood in the way, such as the gateway's own
  // token, the provider must not give up.
  HttpReply reply(problem);
  return reply.status >= 500 ? reply : HttpReply::problem(503, failure->name(), problem.message);
}

// The buyer keeps the order, and may try another card. No money moved, so a report that names no
// order is taken all the same.
HttpReply note_failure(json::object arguments, client::Client& engine) {
  arguments.erase("amount");
  arguments.erase("currency");
  const api::Response noted = api::invoke(api::endpoints::kDeclinePayment, engine, arguments);
  const std::optional<client::Failure> failure = noted ? std::nullopt : noted.error().failure;
  if (failure && (client::is_unjudged(*failure) || client::is_unexamined(failure->status)))
    return reply_to_unsold(noted.error());
  return json::object{{"result", "declined"}};
}

}  // namespace

HttpReply receive_callback(const webhooks::Secrets& secrets,
                           const webhooks::SignatureHeaders& headers, std::string_view body,
                           client::Client& engine) {
  const Result<void> verified = webhooks::verify(secrets, headers, SystemClock().wall(), body);
  if (!verified) return HttpReply::problem(401, "unauthorized", verified.error().message);

  USHER_TRY_LET(report, parse_payment_report(body));
  if (!report.succeeded) return note_failure(std::move(report.arguments), engine);
  // No id needs remembering: the engine answers a payment's reference again as it did before.
  const api::Response sold = api::invoke(api::endpoints::kSell, engine, report.arguments);
  if (!sold) return reply_to_unsold(sold.error());
  return json::object{{"result", "sold"}};
}

HttpRoute payment_callback_route(webhooks::Secrets secrets) {
  return {api::endpoints::kReceivePaymentCallback,
          [secrets = std::move(secrets)](Call& call) {
            const HttpRequest& request = call.request;
            const webhooks::SignatureHeaders headers{
                std::string(request.header(webhooks::kIdHeader)),
                std::string(request.header(webhooks::kTimestampHeader)),
                std::string(request.header(webhooks::kSignatureHeader))};
            return receive_callback(secrets, headers, request.body, call.engine);
          },
          RunsOn::fiber};
}

}  // namespace usher::web
