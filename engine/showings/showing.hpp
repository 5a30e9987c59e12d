// Showings: a plan at a time, with its prices, policy and stock.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include <boost/describe/class.hpp>

#include "base/money.hpp"
#include "engine/containers/list.hpp"
#include "engine/containers/table.hpp"
#include "engine/plans/plan.hpp"
#include "engine/showings/policy.hpp"
#include "engine/showings/stock.hpp"

namespace usher::engine {

struct ShowingDetails {
  Name name;
  PlanId plan_id{};
  std::string title;
  Name venue;
  Name hall;
  Name group;
  Name zone;
  Instant starts_at;
  Instant ends_at;
  Instant opens_at;
  Instant closes_at;
  Currency currency;
  std::vector<Amount> prices;  // by the plan's categories
};
BOOST_DESCRIBE_STRUCT(ShowingDetails, (),
                      (name, plan_id, title, venue, hall, group, zone, starts_at, ends_at, opens_at,
                       closes_at, currency, prices))

struct Showing {
  ShowingDetails details;
  const Plan* plan = nullptr;
  Policy policy;
  Fingerprint fingerprint{};
  Stock stock;
  List<Order> orders;  // oldest first, linked through Part::links

  ByteView key() const { return bytes_of(details.name); }
  Amount price_of(Place place) const { return details.prices[plan->category_of(place)]; }
  void tighten(OrderTerms& terms) const { terms.tighten(policy, stock.counts().capacity); }
};
using ShowingHandle = Handle<Showing>;

struct ShowingAdded {
  static constexpr DecisionType kType{2, "showing_added"};
  ShowingDetails showing;
  std::vector<PolicySetting> policy;
  Fingerprint fingerprint{};
  Name by;
};
BOOST_DESCRIBE_STRUCT(ShowingAdded, (), (showing, policy, fingerprint, by))

Result<void> apply(State& state, Stamp stamp, const ShowingAdded& decision);

class Showings {
 public:
  using Schedule = std::map<std::pair<Instant, Name>, ShowingHandle>;

  explicit Showings(std::uint64_t hash_seed) : table_(hash_seed) {}

  ShowingHandle find(std::string_view name) const { return table_.find(bytes_of(name)); }
  Showing& operator[](ShowingHandle handle) { return table_[handle]; }
  const Showing& operator[](ShowingHandle handle) const { return table_[handle]; }
  // Every showing, by start and then by name.
  const Schedule& schedule() const { return schedule_; }

  Result<void> add(const Plans& plans, const ShowingAdded& added, Sequence map_version);

 private:
  Table<Showing> table_;
  Schedule schedule_;
};

}  // namespace usher::engine
