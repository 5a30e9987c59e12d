// Signing secrets, each written as "whsec_" and 24 to 64 bytes in base64.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace usher::webhooks {

inline constexpr std::string_view kHowToMakeSecret =
    "make one with: echo \"whsec_$(openssl rand -base64 32)\"";

// The decoded keys. There are several while one replaces another.
using Secrets = std::vector<std::string>;

// Gives at least one. White space parts secrets, and '#' starts a comment. Errors name the source
// and the line, and quote none of the text.
Result<Secrets> parse_secrets(std::string_view text, std::string_view source);

// Parses the file if one is named, or else the environment variable. None if that is not set.
Result<Secrets> load_secrets(const std::string& file, const char* variable);

// A key that nobody else knows.
std::string random_secret();

}  // namespace usher::webhooks
