#include "base/crypto.hpp"

#include <algorithm>

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include "base/check.hpp"

namespace usher {
namespace {

const unsigned char* unsigned_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* unsigned_room(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

}  // namespace

std::string hmac_sha256(std::string_view key, std::string_view text) {
  std::string digest(32, '\0');
  // To OpenSSL a null key means the key of the call before.
  if (key.empty()) key = "";
  USHER_CHECK(HMAC(EVP_sha256(), unsigned_bytes(key), static_cast<int>(key.size()),
                   unsigned_bytes(text), text.size(), unsigned_room(digest), nullptr) != nullptr);
  return digest;
}

Uuid derived_id(std::string_view key, std::string_view text) {
  const std::string digest = hmac_sha256(key, text);
  Uuid id;
  std::copy_n(digest.begin(), id.bytes.size(), id.bytes.begin());
  // Version 8 is for UUIDs of one's own making.
  id.bytes[6] = (id.bytes[6] & 0x0fU) | 0x80U;
  id.bytes[8] = (id.bytes[8] & 0x3fU) | 0x80U;
  return id;
}

bool equal_in_constant_time(std::string_view one, std::string_view other) {
  return one.size() == other.size() && CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  EVP_EncodeBlock(unsigned_room(text), unsigned_bytes(bytes), static_cast<int>(bytes.size()));
  text.pop_back();
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  if (text.empty()) return std::string();
  if (text.size() % 4 != 0) return std::nullopt;
  std::string bytes(text.size() / 4 * 3, '\0');
  if (EVP_DecodeBlock(unsigned_room(bytes), unsigned_bytes(text), static_cast<int>(text.size())) <
      0) {
    return std::nullopt;
  }
  // OpenSSL counts padding as zeros, and ignores white space and spare bits.
  bytes.resize(bytes.size() - (text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0));
  if (to_base64(bytes) != text) return std::nullopt;
  return bytes;
}

std::string to_base64url(std::string_view bytes) {
  std::string text = to_base64(bytes);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

std::optional<std::string> from_base64url(std::string_view text) {
  if (text.find_first_of("+/=") != std::string_view::npos) return std::nullopt;
  std::string padded(text);
  std::ranges::replace(padded, '-', '+');
  std::ranges::replace(padded, '_', '/');
  padded.resize((padded.size() + 3) / 4 * 4, '=');
  return from_base64(padded);
}

}  // namespace usher
