// What the reference model knows of buyers apart from their orders.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace usher::model {

using Time = std::int64_t;  // milliseconds

inline constexpr Time kMinute = 60'000;
inline constexpr Time kHour = 60 * kMinute;
inline constexpr Time kDay = 24 * kHour;

// A showing, or a venue and a group.
struct QueueKey {
  std::string showing;
  std::string venue;
  std::string group;

  auto operator<=>(const QueueKey&) const = default;
};

struct Queue {
  std::vector<std::string> waiting;            // the next first
  std::map<std::string, Time> admitted_until;  // each buyer's last admission
  std::set<std::string> yet_to_order;          // since that admission
  bool is_settled = false;                     // no more places are drawn
  Time last_admission_at = 0;
  std::int64_t saved = 0;  // thousandths of an admission that were left then

  std::set<std::string> buyers() const {
    std::set<std::string> all(waiting.begin(), waiting.end());
    for (const auto& admitted : admitted_until) all.insert(admitted.first);
    return all;
  }
};

// An abandoned lock or a no-show, with the policy that it met.
struct Offence {
  std::string buyer;
  std::string venue;
  std::string kind;  // as its policy keys begin: "abandon" or "no_show"
  Time at = 0;
  std::uint32_t limit = 0;
  Time pause = 0;
};

struct Bucket {
  static constexpr std::int64_t kFull = 1'000'000;
  std::int64_t level = kFull;
  Time at = 0;
};

}  // namespace usher::model
