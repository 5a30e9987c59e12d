// Symmetric signatures as the Standard Webhooks specification defines them: HMAC-SHA256 over
// "id.timestamp.body".
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/time.hpp"
#include "web/webhooks/secrets.hpp"

namespace usher::webhooks {

inline constexpr std::string_view kIdHeader = "webhook-id";
inline constexpr std::string_view kTimestampHeader = "webhook-timestamp";
inline constexpr std::string_view kSignatureHeader = "webhook-signature";

// How far a message's timestamp may be from the receiver's clock, either way.
inline constexpr std::chrono::seconds kTimestampTolerance = std::chrono::minutes(5);

// The values of the three headers. One that is absent is empty.
struct Seal {
  std::string id;
  std::string timestamp;
  std::string signatures;
};

// Signs with every secret, so that a receiver may know any one. The id must have no full stop.
Seal sign(const Secrets& secrets, std::string_view id, Instant now, std::string_view body);

// Passes if the timestamp is recent and any signature was made with any secret. The time that it
// takes does not depend on how nearly a signature matches. Errors may be shown to the sender.
Result<void> verify(const Secrets& secrets, const Seal& seal, Instant now, std::string_view body);

}  // namespace usher::webhooks
