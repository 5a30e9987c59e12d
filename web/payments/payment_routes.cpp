#include "web/payments/payment_routes.hpp"

#include <array>
#include <memory>
#include <string>
#include <utility>

#include "web/payments/callback.hpp"
#include "web/payments/test_provider.hpp"

namespace usher::web {
namespace {

HttpRoute callback_route(webhooks::Secrets secrets) {
  return {api::endpoints::kReceivePaymentCallback, [secrets = std::move(secrets)](Call& call) {
            const HttpRequest& request = call.request;
            const webhooks::Seal seal{std::string(request.header(webhooks::kIdHeader)),
                                      std::string(request.header(webhooks::kTimestampHeader)),
                                      std::string(request.header(webhooks::kSignatureHeader))};
            return receive_callback(secrets, seal, request.body, call.engine);
          }};
}

HttpRoute test_payment_route(const client::Options& engine) {
  return {api::endpoints::kMakeTestPayment,
          [provider = std::make_shared<TestProvider>(engine)](Call& call) {
            const api::Input input = call.input();
            const std::string outcome = input.has("outcome") ? input.text("outcome") : "succeed";
            return provider->pay(input.id("order"), outcome, call.engine);
          }};
}

}  // namespace

Result<std::vector<HttpRoute>> payment_routes(const WebSettings& settings) {
  std::vector<HttpRoute> routes;
  if (!settings.payment_secret.empty()) {
    auto secrets = webhooks::parse_secrets(settings.payment_secret, "the payment secret");
    USHER_TRY(secrets);
    routes.push_back(callback_route(*std::move(secrets)));
  }
  if (settings.test_payments) routes.push_back(test_payment_route(settings.engine));
  return routes;
}

}  // namespace usher::web
