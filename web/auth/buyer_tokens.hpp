// Buyers' tokens: JSON Web Tokens signed with an HMAC, by the shop or, for guests, by a gateway.
// Thread-safe.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "web/route.hpp"

namespace usher::web {

// RFC 7518 asks for a key as long as the hash, which is this for HS256.
inline constexpr std::size_t kLeastJwtSecretBytes = 32;

// Tells them from the engine's tokens.
bool looks_like_jwt(std::string_view token);

struct SignedBuyer {
  Caller caller;
  Instant expires_at;
};

Result<SignedBuyer> verify_buyer_token(std::string_view token, const WebSettings& settings,
                                       Instant now);

struct Guest {
  std::string buyer;
  std::string token;
  Instant expires_at;
};

// Guests' names begin with "guest:", and their tokens are signed with a key derived from the
// shop's, if there is one. Neither kind of token can stand for a name of the other kind.
Guest new_guest(const WebSettings& settings, Instant now);

}  // namespace usher::web
