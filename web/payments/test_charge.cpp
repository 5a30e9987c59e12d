#include "web/payments/test_charge.hpp"

#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "base/clock.hpp"
#include "base/money.hpp"
#include "web/payments/callback.hpp"

namespace usher::web {

TestCharge::TestCharge(const msg::Order& paid_for, std::string_view suffix)
    : order(paid_for.order),
      payment(fmt::format("test-{}-{}", to_string(order), suffix)),
      amount(format_amount(Amount{paid_for.total}, paid_for.currency)),
      currency(paid_for.currency) {}

HttpReply TestCharge::report(std::string_view type, const webhooks::Secrets& secrets,
                             client::Client& engine) const {
  const Instant now = SystemClock().wall();
  const json::object data{{"order", to_string(order)},
                          {"payment", payment},
                          {"amount", amount},
                          {"currency", currency},
                          {"provider", "test"}};
  const std::string body = json::serialize(
      json::object{{"type", type}, {"timestamp", format_instant(now)}, {"data", data}});
  return receive_callback(secrets, webhooks::sign(secrets, payment, now, body), body, engine);
}

}  // namespace usher::web
