#include "gateway/tokens.hpp"

#include <algorithm>

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "base/bytes.hpp"
#include "base/check.hpp"

namespace usher::gateway {

SecretHash hash_secret(std::string_view secret) {
  SecretHash hash{};
  USHER_CHECK(SHA256(bytes_of(secret).data(), secret.size(), hash.data()) != nullptr);
  return hash;
}

void Tokens::replace(const std::vector<Token>& tokens) {
  in_force_.clear();
  for (const Token& token : tokens) {
    const auto known = std::ranges::find(ever_known_, token);
    in_force_.push_back(known != ever_known_.end() ? &*known : &ever_known_.emplace_back(token));
  }
}

const Token* Tokens::find(std::string_view secret) const {
  if (in_force_.empty()) return &nobody_;
  // A script that hashed an unset variable must not open the server to all.
  if (secret.empty()) return nullptr;
  const SecretHash hash = hash_secret(secret);
  const Token* found = nullptr;
  for (const Token* token : in_force_) {
    if (CRYPTO_memcmp(hash.data(), token->hash.data(), hash.size()) == 0) found = token;
  }
  return found;
}

bool Tokens::is_in_force(const Token* token) const {
  return in_force_.empty() ? token == &nobody_
                           : std::ranges::find(in_force_, token) != in_force_.end();
}

}  // namespace usher::gateway
