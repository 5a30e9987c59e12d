#include "engine/secret.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>

#include <openssl/err.h>
#include <openssl/evp.h>

#include "engine/state.hpp"

namespace usher::engine {
namespace {

using PlainTicket = std::array<std::uint8_t, sizeof(TicketName)>;
using WrappedTicket = std::array<std::uint8_t, sizeof(TicketName) + 8>;
static_assert(sizeof(TicketName) == 24);

constexpr std::size_t kCodeLength = (sizeof(WrappedTicket) * 8 + 4) / 5;

// SipHash-2-4. OpenSSL's takes five times the instructions for a short text, and every concert lock
// hashes one.
class SipHash {
 public:
  explicit SipHash(const Key& key) {
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(key);
    v_ = {low ^ 0x736f6d6570736575, high ^ 0x646f72616e646f6d, low ^ 0x6c7967656e657261,
          high ^ 0x7465646279746573};
  }

  // Of the byte and then the text.
  std::uint64_t of(std::uint8_t first, std::string_view text) && {
    const std::uint64_t length = 1 + text.size();
    std::uint64_t carried = first;
    for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
      std::memcpy(&word, text.data(), sizeof word);
      absorb(std::exchange(carried, word >> 56) | word << 8);
    }
    std::uint64_t rest = 0;
    for (std::size_t at = text.size(); at > 0; --at) {
      rest = rest << 8 | static_cast<std::uint8_t>(text[at - 1]);
    }
    rest = rest << 8 | carried;
    if (length % 8 == 0) absorb(std::exchange(rest, 0));
    absorb(rest | length << 56);
    v_[2] ^= 0xff;
    two_rounds();
    two_rounds();
    return v_[0] ^ v_[1] ^ v_[2] ^ v_[3];
  }

 private:
  void absorb(std::uint64_t word) {
    v_[3] ^= word;
    two_rounds();
    v_[0] ^= word;
  }

  void two_rounds() {
    round();
    round();
  }

  void round() {
    auto& [a, b, c, d] = v_;
    a += b;
    c += d;
    b = std::rotl(b, 13) ^ a;
    d = std::rotl(d, 16) ^ c;
    a = std::rotl(a, 32) + d;
    c += b;
    b = std::rotl(b, 17) ^ c;
    d = std::rotl(d, 21) ^ a;
    c = std::rotl(c, 32);
  }

  std::array<std::uint64_t, 4> v_{};
};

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
  const std::uint64_t hash = SipHash(secret.for_marks).of(static_cast<std::uint8_t>(kind), text);
  return KeyedHash{std::max<std::uint64_t>(1, hash)};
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
