#include "web/payments/test_provider.hpp"

#include <algorithm>
#include <vector>

#include <boost/json/parse.hpp>
#include <fmt/format.h>

#include "client/cpp/unpaid.hpp"
#include "schemas/cpp/enums.hpp"
#include "web/payments/callback.hpp"

namespace usher::web {
namespace {

json::object describe_charge(const TestCharge& charge, const json::value& result) {
  return {{"payment", charge.payment}, {"amount", charge.amount}, {"result", result}};
}

client::Failure refuse_test_payment(const msg::Order& order) {
  return client::Failure::refused(
      order.state == msg::OrderState::expired ? msg::Status::expired : msg::Status::wrong_state,
      {.message =
           fmt::format("the order is {}, so there is nothing to pay", msg::name_of(order.state))});
}

}  // namespace

TestProvider::TestProvider(const client::Options& engine)
    : secrets_{webhooks::random_secret()}, late_payer_(engine, secrets_) {}

HttpReply TestProvider::pay(const Uuid& order_id, std::string_view outcome,
                            client::Client& engine) {
  if (std::ranges::find(kOutcomes, outcome) == kOutcomes.end()) {
    return Error{fmt::format("outcome: give one of {}", fmt::join(kOutcomes, ", "))};
  }
  const auto order = engine.call(msg::GetOrder{order_id});
  USHER_TRY(order);
  const bool is_repeat = order->state == msg::OrderState::sold &&
                         order->payment == TestCharge(*order, "1").payment &&
                         (outcome == "succeed" || outcome == "twice");
  if (!client::is_unpaid(*order) && !is_repeat) return refuse_test_payment(*order);

  const Result<json::array, HttpReply> payments = charge(*order, outcome, engine);
  USHER_TRY(payments);
  return json::object{{"test", true},
                      {"notice", "This is a test payment: no money moves."},
                      {"outcome", outcome},
                      {"order", to_string(order_id)},
                      {"payments", *payments}};
}

Result<json::array, HttpReply> TestProvider::charge(const msg::Order& order,
                                                    std::string_view outcome,
                                                    client::Client& engine) {
  json::array payments;
  if (outcome == "late") {
    const TestCharge late(order, "late");
    const Instant due = LatePayer::time_to_pay(order);
    if (!late_payer_.add(late, due)) {
      return HttpReply(client::Failure::refused(
          msg::Status::busy, {.message = "too many late test payments wait: try again later"}));
    }
    payments.emplace_back(describe_charge(late, "pending")).as_object()["pays_at"] =
        format_instant(due);
    return payments;
  }
  const bool fails = outcome == "fail";
  std::vector<TestCharge> charges{{order, fails ? "declined" : "1"}};
  if (outcome == "twice") charges.emplace_back(order, "2");
  for (const TestCharge& each : charges) {
    HttpReply reply = each.report(fails ? kPaymentFailed : kPaymentSucceeded, secrets_, engine);
    if (reply.status != 200) return reply;
    payments.emplace_back(describe_charge(each, json::parse(*reply.body).at("result")));
  }
  return payments;
}

}  // namespace usher::web
