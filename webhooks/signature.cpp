#include "webhooks/signature.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "base/crypto.hpp"
#include "base/random.hpp"
#include "base/split.hpp"
#include "base/text_file.hpp"

namespace usher::webhooks {
namespace {

constexpr std::string_view kSecretPrefix = "whsec_";
constexpr std::size_t kMinSecretBytes = 24;
constexpr std::size_t kMaxSecretBytes = 64;
constexpr std::size_t kMaxSecrets = 8;

Result<std::string> parse_secret(std::string_view text) {
  if (!text.starts_with(kSecretPrefix)) {
    return Error{
        fmt::format("a secret starts with {}, and stands without quotes or a name", kSecretPrefix)};
  }
  std::optional<std::string> key = from_base64(text.substr(kSecretPrefix.size()));
  if (!key) return Error{fmt::format("what follows {} is not whole base64", kSecretPrefix)};
  if (key->size() < kMinSecretBytes || key->size() > kMaxSecretBytes) {
    return Error{fmt::format("the secret has {} bytes, and needs {} to {}", key->size(),
                             kMinSecretBytes, kMaxSecretBytes)};
  }
  return *std::move(key);
}

std::int64_t unix_seconds(Instant instant) {
  return std::chrono::floor<std::chrono::seconds>(instant).time_since_epoch().count();
}

// "v1," and the digest in base64, for each secret.
std::vector<std::string> signatures_of(const Secrets& secrets, const SignatureHeaders& headers,
                                       std::string_view body) {
  const std::string content = fmt::format("{}.{}.{}", headers.id, headers.timestamp, body);
  std::vector<std::string> signatures;
  signatures.reserve(secrets.size());
  for (const std::string& key : secrets) {
    signatures.push_back("v1," + to_base64(hmac_sha256(key, content)));
  }
  return signatures;
}

}  // namespace

Result<Secrets> parse_secrets(std::string_view text, std::string_view source) {
  Secrets secrets;
  std::size_t number = 0;
  // In a file with the old Mac's line ends, a comment must not swallow the lines after it.
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  for (const std::string_view line : split(text, line_end)) {
    ++number;
    std::istringstream words(std::string(line.substr(0, line.find('#'))));
    for (std::string word; words >> word;) {
      Result<std::string> key = parse_secret(word);
      if (!key) {
        return Error{fmt::format("{} line {}: {}; {}", source, number, key.error().message,
                                 kHowToMakeSecret)};
      }
      secrets.push_back(*std::move(key));
    }
  }
  if (secrets.empty())
    return Error{fmt::format("{} holds no secret; {}", source, kHowToMakeSecret)};
  if (secrets.size() > kMaxSecrets) {
    return Error{fmt::format("{} holds over {} secrets: remove old ones", source, kMaxSecrets)};
  }
  return secrets;
}

Result<Secrets> load_secrets(const std::string& file, const char* variable) {
  if (file.empty()) {
    const char* value = std::getenv(variable);
    if (value == nullptr) return Secrets();
    return parse_secrets(value, variable);
  }
  USHER_TRY_LET(text, read_text_file(file));
  return parse_secrets(text, file);
}

std::string random_secret() {
  SystemRandom random;
  return to_string(random.uuid()) + to_string(random.uuid());
}

SignatureHeaders sign(const Secrets& secrets, std::string_view id, Instant now,
                      std::string_view body) {
  USHER_CHECK(!secrets.empty() && id.find('.') == std::string_view::npos);
  SignatureHeaders headers{std::string(id), std::to_string(unix_seconds(now))};
  headers.signatures = fmt::to_string(fmt::join(signatures_of(secrets, headers, body), " "));
  return headers;
}

Result<void> verify(const Secrets& secrets, const SignatureHeaders& headers, Instant now,
                    std::string_view body) {
  if (headers.id.empty() || headers.timestamp.empty() || headers.signatures.empty()) {
    return Error{fmt::format("the message is not signed: it needs the headers {}, {} and {}",
                             kIdHeader, kTimestampHeader, kSignatureHeader)};
  }
  // With one, the same signed bytes could be cut into another id, timestamp and body.
  if (headers.id.find('.') != std::string::npos) {
    return Error{fmt::format("{} must not contain a full stop", kIdHeader)};
  }
  const std::optional<std::int64_t> signed_at = parse_number<std::int64_t>(headers.timestamp);
  const std::int64_t present = unix_seconds(now);
  const std::int64_t tolerance = kTimestampTolerance.count();
  if (!signed_at || *signed_at < present - tolerance || *signed_at > present + tolerance) {
    return Error{
        fmt::format("{} must be Unix seconds within {} of {}: sign each attempt afresh, "
                    "and check the sender's clock",
                    kTimestampHeader, format_duration(kTimestampTolerance), present)};
  }
  const std::vector<std::string> expected = signatures_of(secrets, headers, body);
  for (const std::string_view given : split(headers.signatures, ' ')) {
    for (const std::string& right : expected) {
      if (equal_in_constant_time(given, right)) return {};
    }
  }
  return Error{"no signature matches: check the secret, and sign the very bytes that are sent"};
}

}  // namespace usher::webhooks
