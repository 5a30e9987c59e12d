// The signed message by which a payment provider, or the shop on its behalf, reports a payment.
#pragma once

#include <string_view>

#include "client/cpp/client.hpp"
#include "web/message.hpp"
#include "web/webhooks/signature.hpp"

namespace usher::web {

inline constexpr std::string_view kPaymentSucceeded = "payment_succeeded";
inline constexpr std::string_view kPaymentFailed = "payment_failed";

// Checks the signature before it looks at the body, and then reports the payment to the engine.
// The reply is 200 once the outcome is durable, even if that is a refund due; 4xx if the same
// message can never succeed; and 5xx if it should be sent again.
HttpReply receive_callback(const webhooks::Secrets& secrets, const webhooks::Seal& seal,
                           std::string_view body, client::Client& engine);

}  // namespace usher::web
