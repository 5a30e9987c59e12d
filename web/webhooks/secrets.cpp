#include "web/webhooks/secrets.hpp"

#include <cstddef>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "base/random.hpp"
#include "base/split.hpp"
#include "base/text_file.hpp"
#include "web/crypto.hpp"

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
  std::optional<std::string> key = web::from_base64(text.substr(kSecretPrefix.size()));
  if (!key) return Error{fmt::format("what follows {} is not whole base64", kSecretPrefix)};
  if (key->size() < kMinSecretBytes || key->size() > kMaxSecretBytes) {
    return Error{fmt::format("the secret has {} bytes, and needs {} to {}", key->size(),
                             kMinSecretBytes, kMaxSecretBytes)};
  }
  return *std::move(key);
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
  const Result<std::string> text = read_text_file(file);
  USHER_TRY(text);
  return parse_secrets(*text, file);
}

std::string random_secret() {
  SystemRandom random;
  return to_string(random.uuid()) + to_string(random.uuid());
}

}  // namespace usher::webhooks
