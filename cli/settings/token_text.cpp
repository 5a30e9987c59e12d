#include "cli/settings/token_text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <fmt/format.h>

#include "base/text.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::cli {

bool is_token_name(std::string_view name) {
  return !name.empty() && name.size() <= kMaxNameBytes &&
         std::ranges::all_of(name, [](unsigned char letter) {
           return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
         });
}

std::string make_secret(Random& random) {
  std::string secret = "usher_";
  for (int word = 0; word < 4; ++word) secret += fmt::format("{:016x}", random.next());
  return secret;
}

std::optional<gateway::SecretHash> parse_secret_hash(std::string_view hexadecimal) {
  gateway::SecretHash hash{};
  if (hexadecimal.size() != 2 * hash.size()) return std::nullopt;
  for (std::size_t at = 0; at < hash.size(); ++at) {
    const char* pair = &hexadecimal[2 * at];
    if (std::from_chars(pair, pair + 2, hash[at], 16).ptr != pair + 2) return std::nullopt;
  }
  return hash;
}

std::string token_toml(const gateway::Token& token) {
  return fmt::format("[tokens.{}]\nrole = \"{}\"\nsha256 = \"{:02x}\"\n", token.name,
                     msg::name_of(token.role), fmt::join(token.hash, ""));
}

}  // namespace usher::cli
