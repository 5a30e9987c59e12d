// The little of OpenSSL that tokens and signatures need. Strings here hold any bytes. Thread-safe.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/uuid.hpp"

namespace usher {

// 32 bytes.
std::string hmac_sha256(std::string_view key, std::string_view text);
// The same key and text always give the same id, and neither can be found from it.
Uuid derived_id(std::string_view key, std::string_view text);
// Only the lengths show in the time that it takes.
bool equal_in_constant_time(std::string_view one, std::string_view other);

// With padding. Reading takes only what writing would give.
std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);
// The alphabet for URLs, without padding.
std::string to_base64url(std::string_view bytes);
std::optional<std::string> from_base64url(std::string_view text);

}  // namespace usher
