// The signed message by which a payment provider, or the shop on its behalf, reports a payment, and
// a provider for tests that sends it. Thread-safe, given a client for each thread.
#pragma once

#include <string_view>

#include "web/route.hpp"
#include "webhooks/signature.hpp"

namespace usher::web {

inline constexpr std::string_view kPaymentSucceeded = "payment_succeeded";
inline constexpr std::string_view kPaymentFailed = "payment_failed";

// Checks the signature before it looks at the body, and then reports the payment to the engine.
// The reply is 200 once the outcome is durable, even if that is a refund due; 4xx if the same
// message can never succeed; and 5xx if it should be sent again.
HttpReply receive_callback(const webhooks::Secrets& secrets,
                           const webhooks::SignatureHeaders& headers, std::string_view body,
                           client::Client& engine);

HttpRoute payment_callback_route(webhooks::Secrets secrets);

// A provider that moves no money, for trying a shop out. The route owns it, and its thread.
HttpRoute test_payment_route(const client::Options& engine);

}  // namespace usher::web
