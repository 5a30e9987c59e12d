// Remembers buyers' tokens that have been verified, until they expire or another takes their slot.
// Thread-safe.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "web/auth/buyer_tokens.hpp"

namespace usher::web {

class TokenCache {
 public:
  // The settings must outlive it.
  explicit TokenCache(const WebSettings& settings);

  // Answers as verify_buyer_token does.
  Result<Caller> verify(std::string_view token, Instant now);

 private:
  // Of a fixed size, whatever else the token holds. The signature is what cannot be guessed; the
  // hash is of the whole token.
  struct Verified {
    std::array<std::uint64_t, 2> hash{};
    std::array<char, 43> signature{};
    SignedBuyer buyer;
  };
  struct Stripe {
    std::mutex mutex;
    std::array<std::unique_ptr<const Verified>, 2048> slots;
  };

  const WebSettings& settings_;
  std::uint64_t seed_;
  // 131,072 slots, which take about 30 MiB when all are in use.
  std::vector<Stripe> stripes_ = std::vector<Stripe>(64);
};

}  // namespace usher::web
