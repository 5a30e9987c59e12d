#pragma once

#include <array>
#include <string_view>

#include "client/cpp/client.hpp"
#include "web/message.hpp"
#include "web/payments/late_payer.hpp"

namespace usher::web {

// A payment provider that moves no money, for trying a shop out. It signs with a secret of its own,
// which never leaves the process. Thread-safe.
class TestProvider {
 public:
  static constexpr std::array<std::string_view, 4> kOutcomes{"succeed", "fail", "late", "twice"};

  explicit TestProvider(const client::Options& engine);

  // The caller has checked who may pay for this order.
  HttpReply pay(const Uuid& order_id, std::string_view outcome, client::Client& engine);

 private:
  Result<json::array, HttpReply> charge(const msg::Order& order, std::string_view outcome,
                                        client::Client& engine);

  const webhooks::Secrets secrets_;
  LatePayer late_payer_;
};

}  // namespace usher::web
