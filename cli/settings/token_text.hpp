// Tokens as an operator sees them: in the settings file, and from `usher token new`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/random.hpp"
#include "gateway/tokens.hpp"

namespace usher::cli {

inline constexpr std::string_view kTokenNameRule =
    "a token's name is 1 to 64 letters, digits, hyphens and underscores";
inline constexpr std::string_view kRoleRule = "give read, door, sales or admin";

bool is_token_name(std::string_view name);

// "usher_" and 256 random bits. That is too long for a name and unlike a hash, so a secret pasted
// in place of either is noticed.
std::string make_secret(Random& random);

std::optional<gateway::SecretHash> parse_secret_hash(std::string_view hexadecimal);

// The token's lines for the settings file.
std::string token_toml(const gateway::Token& token);

}  // namespace usher::cli
