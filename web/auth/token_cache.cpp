#include "web/auth/token_cache.hpp"

#include <utility>

#include <xxhash.h>

#include "base/crypto.hpp"
#include "base/random.hpp"

namespace usher::web {

TokenCache::TokenCache(const WebSettings& settings)
    : settings_(settings), seed_(SystemRandom().next()) {}

Result<Caller> TokenCache::verify(std::string_view token, Instant now) {
  const XXH128_hash_t whole = XXH3_128bits_withSeed(token.data(), token.size(), seed_);
  const std::array hash{whole.low64, whole.high64};
  const std::string_view signature = token.substr(token.rfind('.') + 1);
  Stripe& stripe = stripes_[whole.low64 % stripes_.size()];
  std::unique_ptr<const Verified>& slot = stripe.slots[whole.high64 % stripe.slots.size()];
  {
    const std::scoped_lock lock(stripe.mutex);
    if (slot && slot->hash == hash && now < slot->buyer.expires_at &&
        equal_in_constant_time(signature, {slot->signature.data(), slot->signature.size()})) {
      return slot->buyer.caller;
    }
  }
  USHER_TRY_LET(buyer, verify_buyer_token(token, settings_, now));
  auto verified = std::make_unique<Verified>(Verified{.hash = hash, .buyer = buyer});
  signature.copy(verified->signature.data(), verified->signature.size());
  const std::scoped_lock lock(stripe.mutex);
  slot = std::move(verified);
  return std::move(buyer.caller);
}

}  // namespace usher::web
