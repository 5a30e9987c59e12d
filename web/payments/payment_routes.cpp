#include "web/payments/payment_routes.hpp"

#include <array>
#include <memory>
#include <string>
#include <utility>

#include "web/payments/callback.hpp"
#include "web/payments/test_provider.hpp"
#include "web/schema.hpp"

namespace usher::web {
namespace {

Route callback_route(webhooks::Secrets secrets) {
  const json::object optional_text = or_null(type_schema("string"));
  const json::object data = object_schema({{"order?", optional_text},
                                           {"payment", type_schema("string")},
                                           {"amount", amount_schema()},
                                           {"currency?", optional_text},
                                           {"provider?", optional_text},
                                           {"method?", optional_text}});
  json::object body = object_schema(
      {{"type", enum_schema(std::array{kPaymentSucceeded, kPaymentFailed})}, {"data", data}});
  return {.route = "POST /v1/payment-callback",
          .name = "receive_payment_callback",
          .summary = "Report a payment, signed in the headers that Standard Webhooks specifies",
          .audience = Audience::signer,
          .reply_schema =
              object_schema({{"result", enum_schema(std::array{"sold", "refund_due", "declined"})},
                             {"refund?", schema_ref("Refund")}}),
          .body_schema = std::move(body),
          .handler = [secrets = std::move(secrets)](Call& call) {
            const Request& request = call.request;
            const webhooks::Seal seal{std::string(request.header(webhooks::kIdHeader)),
                                      std::string(request.header(webhooks::kTimestampHeader)),
                                      std::string(request.header(webhooks::kSignatureHeader))};
            return receive_callback(secrets, seal, request.body, call.engine);
          }};
}

Route test_payment_route(const client::Options& engine) {
  const json::object payment = object_schema(
      {{"payment", type_schema("string")},
       {"amount", amount_schema()},
       {"result", enum_schema(std::array{"sold", "refund_due", "declined", "pending"})},
       {"pays_at?", time_schema()}});
  return {.route = "POST /v1/orders/{order}/test-payment",
          .name = "make_test_payment",
          .summary = "Pay with the test provider, which moves no money",
          .audience = Audience::buyers,
          .role = msg::Sell::kRole,
          .fields = {{"order", api::Type::id, "The order's id", api::Use::subject},
                     {"outcome", api::Type::text, "succeed (the default), fail, late or twice"}},
          .reply_schema = object_schema({{"test", type_schema("boolean")},
                                         {"notice", type_schema("string")},
                                         {"outcome", enum_schema(TestProvider::kOutcomes)},
                                         {"order", uuid_schema()},
                                         {"payments", array_schema(payment)}}),
          .handler = [provider = std::make_shared<TestProvider>(engine)](Call& call) {
            const api::Input input = call.input();
            const std::string outcome = input.has("outcome") ? input.text("outcome") : "succeed";
            return provider->pay(input.id("order"), outcome, call.engine);
          }};
}

}  // namespace

Result<std::vector<Route>> payment_routes(const Settings& settings) {
  std::vector<Route> routes;
  if (!settings.payment_secret.empty()) {
    auto secrets = webhooks::parse_secrets(settings.payment_secret, "the payment secret");
    USHER_TRY(secrets);
    routes.push_back(callback_route(*std::move(secrets)));
  }
  if (settings.test_payments) routes.push_back(test_payment_route(settings.engine));
  return routes;
}

}  // namespace usher::web
