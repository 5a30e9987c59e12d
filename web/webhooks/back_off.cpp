#include "web/webhooks/back_off.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ctime>

#include "base/split.hpp"

namespace usher::webhooks {

Duration BackOff::next(Random& random) {
  const Duration ceiling = std::min(ceiling_, longest_);
  ceiling_ = ceiling * 2;
  return ceiling - Duration(random.below(ceiling.count() / 2 + 1));
}

Duration pause_asked_by(const std::string& retry_after, Instant now) {
  constexpr std::chrono::seconds kLongest = std::chrono::hours(1);
  if (const auto seconds = parse_number<std::uint64_t>(retry_after)) {
    return std::chrono::seconds(std::min<std::uint64_t>(*seconds, kLongest.count()));
  }
  std::tm date{};
  if (::strptime(retry_after.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &date) == nullptr) return {};
  const Instant at{std::chrono::seconds(::timegm(&date))};
  return std::clamp<Duration>(at - now, Duration(0), kLongest);
}

}  // namespace usher::webhooks
