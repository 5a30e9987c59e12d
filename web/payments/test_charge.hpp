#pragma once

#include <string>
#include <string_view>

#include "client/cpp/client.hpp"
#include "web/message.hpp"
#include "web/webhooks/secrets.hpp"

namespace usher::web {

// A pretended payment of an order's total.
struct TestCharge {
  // The reference is made of the order's id and the suffix, so a repeat is the same payment.
  TestCharge(const msg::Order& paid_for, std::string_view suffix);

  // Signs a callback of this type, as a provider would, and hands it to the code that takes theirs.
  HttpReply report(std::string_view type, const webhooks::Secrets& secrets,
                   client::Client& engine) const;

  Uuid order;
  std::string payment;
  std::string amount;
  std::string currency;
};

}  // namespace usher::web
