#include "web/payments/callback.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <boost/json/parse.hpp>
#include <fmt/format.h>

#include "api/operation.hpp"
#include "base/clock.hpp"

namespace usher::web {
namespace {

struct PaymentReport {
  bool succeeded = false;
  // As `sell` takes them.
  json::object arguments;
};

const api::Operation& sell_operation() {
  const auto found = std::ranges::find(api::operations(), "sell", &api::Operation::words);
  USHER_CHECK(found != api::operations().end());
  return *found;
}

// Members that it does not know are passed over, but a type is not: a misspelt one would lose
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
  PaymentReport report{.succeeded = *type == kPaymentSucceeded};
  for (const api::Field& field : sell_operation().fields) {
    if (const json::value* given = members->at("data").as_object().if_contains(field.name)) {
      report.arguments[field.name] = *given;
    }
  }
  return report;
}

Reply reply_to_unsold(const api::Problem& problem) {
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
  Reply reply(problem);
  return reply.status >= 500 ? reply : Reply::problem(503, failure->name(), problem.message);
}

}  // namespace

Reply receive_callback(const webhooks::Secrets& secrets, const webhooks::Seal& seal,
                       std::string_view body, client::Client& engine) {
  const Result<void> verified = webhooks::verify(secrets, seal, SystemClock().wall(), body);
  if (!verified) return Reply::problem(401, "unauthorized", verified.error().message);

  Result<PaymentReport> report = parse_payment_report(body);
  USHER_TRY(report);
  // The buyer keeps the order, and may try another card.
  if (!report->succeeded) return json::object{{"result", "declined"}};
  // No id needs remembering: the engine answers a payment's reference again as it did before.
  const api::Response sold = api::invoke(sell_operation(), engine, std::move(report->arguments));
  if (!sold) return reply_to_unsold(sold.error());
  return json::object{{"result", "sold"}};
}

}  // namespace usher::web
