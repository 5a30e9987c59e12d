// As hmac_sha256 and derived_id, for a key that comes again and again. Setting OpenSSL up costs
// several times what hashing a short text does, so each thread keeps its last key's. Thread-safe.
#pragma once

#include <string>
#include <string_view>

#include "base/uuid.hpp"

namespace usher::web {

enum class Digest { sha256, sha384, sha512 };

std::string keyed_hash(std::string_view key, std::string_view text, Digest digest = Digest::sha256);
Uuid keyed_id(std::string_view key, std::string_view text);

}  // namespace usher::web
