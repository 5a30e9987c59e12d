#include "web/auth/keyed_hash.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include <openssl/core_names.h>
#include <openssl/evp.h>

#include "base/check.hpp"

namespace usher::web {
namespace {

class KeptHmac {
 public:
  explicit KeptHmac(std::string digest) {
    const std::unique_ptr<EVP_MAC, void (*)(EVP_MAC*)> mac(EVP_MAC_fetch(nullptr, "HMAC", nullptr),
                                                           EVP_MAC_free);
    USHER_CHECK(mac != nullptr);
    context_.reset(EVP_MAC_CTX_new(mac.get()));
    const std::array parameters{
        OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
        OSSL_PARAM_construct_end()};
    USHER_CHECK(context_ && EVP_MAC_CTX_set_params(context_.get(), parameters.data()) == 1);
  }

  std::string hash(std::string_view key, std::string_view text) {
    using Byte = unsigned char;
    // To OpenSSL a null key means the key of the call before.
    const auto* new_key =
        key_ == key ? nullptr : reinterpret_cast<const Byte*>(key_.emplace(key).c_str());
    std::array<Byte, EVP_MAX_MD_SIZE> digest{};
    std::size_t written = 0;
    USHER_CHECK(
        EVP_MAC_init(context_.get(), new_key, new_key != nullptr ? key.size() : 0, nullptr) == 1 &&
        EVP_MAC_update(context_.get(), reinterpret_cast<const Byte*>(text.data()), text.size()) ==
            1 &&
        EVP_MAC_final(context_.get(), digest.data(), &written, digest.size()) == 1);
    return {reinterpret_cast<const char*>(digest.data()), written};
  }

 private:
  std::unique_ptr<EVP_MAC_CTX, void (*)(EVP_MAC_CTX*)> context_{nullptr, EVP_MAC_CTX_free};
  std::optional<std::string> key_;
};

}  // namespace

std::string keyed_hash(std::string_view key, std::string_view text, Digest digest) {
  thread_local std::array hmacs{KeptHmac("SHA256"), KeptHmac("SHA384"), KeptHmac("SHA512")};
  return hmacs.at(static_cast<std::size_t>(digest)).hash(key, text);
}

Uuid keyed_id(std::string_view key, std::string_view text) {
  const std::string digest = keyed_hash(key, text);
  Uuid id;
  std::copy_n(digest.begin(), id.bytes.size(), id.bytes.begin());
  // Version 8, and the standard variant.
  id.bytes[6] = (id.bytes[6] & 0x0fU) | 0x80U;
  id.bytes[8] = (id.bytes[8] & 0x3fU) | 0x80U;
  return id;
}

}  // namespace usher::web
