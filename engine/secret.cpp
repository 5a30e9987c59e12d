#include "engine/secret.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include "engine/state.hpp"

namespace usher::engine {
namespace {

using PlainTicket = std::array<std::uint8_t, sizeof(TicketName)>;
using WrappedTicket = std::array<std::uint8_t, sizeof(TicketName) + 8>;
static_assert(sizeof(TicketName) == 24);

// Base 32, without the letters that are mistaken for digits.
constexpr std::string_view kCodeDigits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
constexpr std::size_t kCodeLength = (sizeof(WrappedTicket) * 8 + 4) / 5;

EVP_MAC_CTX* make_siphash() {
  const std::unique_ptr<EVP_MAC, decltype(&EVP_MAC_free)> mac(
      EVP_MAC_fetch(nullptr, OSSL_MAC_NAME_SIPHASH, nullptr), EVP_MAC_free);
  USHER_CHECK(mac != nullptr);
  EVP_MAC_CTX* context = EVP_MAC_CTX_new(mac.get());
  std::size_t size = sizeof(KeyedHash);
  const std::array settings{OSSL_PARAM_construct_size_t(OSSL_MAC_PARAM_SIZE, &size),
                            OSSL_PARAM_construct_end()};
  USHER_CHECK(context != nullptr && EVP_MAC_CTX_set_params(context, settings.data()) == 1);
  return context;
}

// RFC 3394. Unwrapping fails unless the key made the bytes.
bool key_wrap(const Key& key, bool wraps, ByteView in, std::uint8_t* out) {
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context(
      EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  USHER_CHECK(context != nullptr && EVP_CipherInit_ex(context.get(), EVP_aes_128_wrap(), nullptr,
                                                      key.uuid.bytes.data(), nullptr, wraps) == 1);
  int size = 0;
  if (EVP_CipherUpdate(context.get(), out, &size, in.data(), static_cast<int>(in.size())) == 1) {
    return true;
  }
  ERR_clear_error();
  return false;
}

std::string in_base32(const WrappedTicket& bytes) {
  std::string code;
  for (std::size_t bit = 0; bit < bytes.size() * 8; bit += 5) {
    const std::size_t at = bit / 8;
    const unsigned pair = bytes[at] | (at + 1 < bytes.size() ? bytes[at + 1] << 8 : 0);
    code += kCodeDigits[(pair >> (bit % 8)) & 31];
  }
  return code;
}

std::optional<WrappedTicket> from_base32(std::string_view code) {
  if (code.size() != kCodeLength) return std::nullopt;
  WrappedTicket bytes{};
  std::size_t bit = 0;
  for (const char letter : code) {
    const bool is_small = letter >= 'a' && letter <= 'z';
    const std::size_t digit =
        kCodeDigits.find(is_small ? static_cast<char>(letter - 'a' + 'A') : letter);
    if (digit == std::string_view::npos) return std::nullopt;
    const std::size_t pair = digit << (bit % 8);
    bytes[bit / 8] |= static_cast<std::uint8_t>(pair);
    if (bit / 8 + 1 < bytes.size()) {
      bytes[bit / 8 + 1] = static_cast<std::uint8_t>(pair >> 8);
    } else if (pair >> 8 != 0) {
      return std::nullopt;  // a ticket has one spelling
    }
    bit += 5;
  }
  return bytes;
}

}  // namespace

Result<void> apply(State& state, Stamp /*stamp*/, const SecretMade& decision) {
  if (state.secret) return Error{"the store already has its secret"};
  state.secret = decision.secret;
  return {};
}

Secret make_secret(Random& random) {
  return std::bit_cast<Secret>(
      std::array{random.next(), random.next(), random.next(), random.next()});
}

KeyedHash keyed_hash(const Secret& secret, KeyedHashKind kind, std::string_view text) {
  if (text.empty()) return KeyedHash::none;
  thread_local const std::unique_ptr<EVP_MAC_CTX, decltype(&EVP_MAC_CTX_free)> siphash(
      make_siphash(), EVP_MAC_CTX_free);
  const auto& key = secret.for_marks.uuid.bytes;
  const auto prefix = static_cast<std::uint8_t>(kind);
  std::array<std::uint8_t, sizeof(KeyedHash)> hash{};
  std::size_t size = 0;
  USHER_CHECK(EVP_MAC_init(siphash.get(), key.data(), key.size(), nullptr) == 1 &&
              EVP_MAC_update(siphash.get(), &prefix, 1) == 1 &&
              EVP_MAC_update(siphash.get(), bytes_of(text).data(), text.size()) == 1 &&
              EVP_MAC_final(siphash.get(), hash.data(), &size, hash.size()) == 1);
  return KeyedHash{std::max<std::uint64_t>(1, std::bit_cast<std::uint64_t>(hash))};
}

std::string code_of(const Secret& secret, const TicketName& ticket) {
  WrappedTicket wrapped{};
  USHER_CHECK(
      key_wrap(secret.for_tickets, true, std::bit_cast<PlainTicket>(ticket), wrapped.data()));
  return in_base32(wrapped);
}

std::optional<TicketName> read_code(const Secret& secret, std::string_view code) {
  const std::optional<WrappedTicket> wrapped = from_base32(code);
  WrappedTicket room{};  // OpenSSL asks for as much room as it is given bytes
  if (!wrapped || !key_wrap(secret.for_tickets, false, *wrapped, room.data())) return std::nullopt;
  PlainTicket plain;
  std::copy_n(room.begin(), plain.size(), plain.begin());
  return std::bit_cast<TicketName>(plain);
}

}  // namespace usher::engine
