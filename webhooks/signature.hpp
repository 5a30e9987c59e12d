// Secrets and symmetric signatures as the Standard Webhooks specification defines them: HMAC-SHA256
// over "id.timestamp.body". Thread-safe.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"

namespace usher::webhooks {

inline constexpr std::string_view kHowToMakeSecret =
    "make one with: echo \"whsec_$(openssl rand -base64 32)\"";

// The decoded keys, each written as "whsec_" and 24 to 64 bytes in base64. There are several while
// one replaces another.
using Secrets = std::vector<std::string>;

// Gives at least one. White space parts secrets, and '#' starts a comment. Errors name the source
// and the line, and quote none of the text.
Result<Secrets> parse_secrets(std::string_view text, std::string_view source);

// Parses the file if one is named, or else the environment variable. None if that is not set.
Result<Secrets> load_secrets(const std::string& file, const char* variable);

// A key that nobody else knows.
std::string random_secret();

inline constexpr std::string_view kIdHeader = "webhook-id";
inline constexpr std::string_view kTimestampHeader = "webhook-timestamp";
inline constexpr std::string_view kSignatureHeader = "webhook-signature";

// How far a message's timestamp may be from the receiver's clock, either way.
inline constexpr std::chrono::seconds kTimestampTolerance = std::chrono::minutes(5);

// The values of the three headers. One that is absent is empty.
struct SignatureHeaders {
  std::string id;
  std::string timestamp;
  std::string signatures;
};

// Signs with every secret, so that a receiver may know any one. The id must have no full stop.
SignatureHeaders sign(const Secrets& secrets, std::string_view id, Instant now,
                      std::string_view body);

// Passes if the timestamp is recent and any signature was made with any secret. The time that it
// takes does not depend on how nearly a signature matches. Errors may be shown to the sender.
Result<void> verify(const Secrets& secrets, const SignatureHeaders& headers, Instant now,
                    std::string_view body);

}  // namespace usher::webhooks
