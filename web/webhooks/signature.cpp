#include "web/webhooks/signature.hpp"

#include <cstdint>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "base/split.hpp"
#include "web/crypto.hpp"

namespace usher::webhooks {
namespace {

std::int64_t unix_seconds(Instant instant) {
  return std::chrono::floor<std::chrono::seconds>(instant).time_since_epoch().count();
}

// "v1," and the digest in base64, for each secret.
std::vector<std::string> signatures_of(const Secrets& secrets, const Seal& seal,
                                       std::string_view body) {
  const std::string content = fmt::format("{}.{}.{}", seal.id, seal.timestamp, body);
  std::vector<std::string> signatures;
  signatures.reserve(secrets.size());
  for (const std::string& key : secrets) {
    signatures.push_back("v1," + web::to_base64(web::hmac_sha256(key, content)));
  }
  return signatures;
}

}  // namespace

Seal sign(const Secrets& secrets, std::string_view id, Instant now, std::string_view body) {
  USHER_CHECK(!secrets.empty() && id.find('.') == std::string_view::npos);
  Seal seal{std::string(id), std::to_string(unix_seconds(now))};
  seal.signatures = fmt::to_string(fmt::join(signatures_of(secrets, seal, body), " "));
  return seal;
}

Result<void> verify(const Secrets& secrets, const Seal& seal, Instant now, std::string_view body) {
  if (seal.id.empty() || seal.timestamp.empty() || seal.signatures.empty()) {
    return Error{fmt::format("the message is not signed: it needs the headers {}, {} and {}",
                             kIdHeader, kTimestampHeader, kSignatureHeader)};
  }
  // With one, the same signed bytes could be cut into another id, timestamp and body.
  if (seal.id.find('.') != std::string::npos) {
    return Error{fmt::format("{} must not contain a full stop", kIdHeader)};
  }
  const std::optional<std::int64_t> signed_at = parse_number<std::int64_t>(seal.timestamp);
  const std::int64_t present = unix_seconds(now);
  const std::int64_t tolerance = kTimestampTolerance.count();
  if (!signed_at || *signed_at < present - tolerance || *signed_at > present + tolerance) {
    return Error{
        fmt::format("{} must be Unix seconds within {} of {}: sign each attempt afresh, "
                    "and check the sender's clock",
                    kTimestampHeader, format_duration(kTimestampTolerance), present)};
  }
  const std::vector<std::string> expected = signatures_of(secrets, seal, body);
  for (const std::string_view given : split(seal.signatures, ' ')) {
    for (const std::string& right : expected) {
      if (web::equal_in_constant_time(given, right)) return {};
    }
  }
  return Error{"no signature matches: check the secret, and sign the very bytes that are sent"};
}

}  // namespace usher::webhooks
