#include "web/limits/rate_limiter.hpp"

#include <algorithm>

#include <xxhash.h>

#include "base/random.hpp"

namespace usher::web {
namespace {

constexpr std::chrono::seconds kBurstTime{4};
// 4 MiB, for a quarter of a million addresses at once.
constexpr std::size_t kBucketSets = 65'536;

}  // namespace

RateLimiter::RateLimiter(std::uint32_t per_second) : seed_(SystemRandom().next()) {
  if (per_second == 0) return;
  interval_ = std::chrono::nanoseconds(std::chrono::seconds(1)) / per_second;
  sets_.resize(kBucketSets);
}

Duration RateLimiter::admit(const Ip& address, std::int64_t requests, std::int64_t on_credit,
                            Time now) {
  if (sets_.empty()) return {};
  const std::scoped_lock lock(mutex_);
  Time& full = full_at(address, now);
  const auto excess = full + requests * interval_ - now - kBurstTime;
  if (excess.count() > 0) return std::chrono::ceil<Duration>(excess);
  full += (requests + on_credit) * interval_;
  return {};
}

void RateLimiter::adjust(const Ip& address, std::int64_t requests, Time now) {
  if (sets_.empty() || requests == 0) return;
  const std::scoped_lock lock(mutex_);
  full_at(address, now) += requests * interval_;
}

RateLimiter::Time& RateLimiter::full_at(const Ip& address, Time now) {
  const Ip subscriber = subscriber_of(address);
  const std::uint64_t hash = XXH3_64bits_withSeed(subscriber.data(), subscriber.size(), seed_);
  Set& set = sets_[hash % sets_.size()];
  auto* bucket = std::ranges::find(set, hash, &Bucket::hash);
  if (bucket == set.end()) {
    bucket = std::ranges::min_element(set, {}, &Bucket::full_at);
    *bucket = {hash, now};
  }
  bucket->full_at = std::max(bucket->full_at, now);
  return bucket->full_at;
}

}  // namespace usher::web
