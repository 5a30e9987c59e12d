// The block list.
#pragma once

#include <compare>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "engine/secret.hpp"

namespace usher::engine {

struct BanTarget {
  bool is_device = false;
  Name name;

  auto operator<=>(const BanTarget&) const = default;
};
BOOST_DESCRIBE_STRUCT(BanTarget, (), (is_device, name))

// It is also what the list holds.
struct BanAdded {
  static constexpr DecisionType kType{70, "ban_added"};
  BanTarget target;
  KeyedHash device{};  // orders know a device only by this
  std::optional<Instant> until;
  std::string reason;
  Name by;

  bool holds_at(Instant now) const { return !until || now < *until; }
};
USHER_DECISION(BanAdded, (target, device, until, reason, by))

// A buyer's strikes go with it.
struct BanLifted {
  static constexpr DecisionType kType{71, "ban_lifted"};
  BanTarget target;
  Name by;
};
USHER_DECISION(BanLifted, (target, by))

class Bans {
 public:
  // Those that have run out stay until later ones push them out.
  const std::map<BanTarget, BanAdded>& all() const { return all_; }
  // These return null unless the ban is in force.
  const BanAdded* find(const BanTarget& target, Instant now) const;
  const BanAdded* find(KeyedHash device, Instant now) const;

  void put(const BanAdded& ban);
  void erase(const BanTarget& target);
  // Drops a few that have run out.
  void tidy(Instant now);

 private:
  std::map<BanTarget, BanAdded> all_;
  std::map<KeyedHash, BanTarget> devices_;
  std::set<std::pair<Instant, BanTarget>> ends_;
};

Checked<void> check_not_banned(const State& state, std::string_view buyer, KeyedHash device,
                               Instant now);

}  // namespace usher::engine
