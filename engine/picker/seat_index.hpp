// The picker's cache. It is not durable state: it is filled while requests are decided, on the
// engine's thread alone, and catches up with the showing's stock only when it is next used.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/picker/ranking.hpp"
#include "engine/showings/showing.hpp"

namespace usher::engine {

struct PriceRange {
  Amount least;
  Amount most = kMaxAmount;

  bool operator==(const PriceRange&) const = default;
  bool holds(Amount price) const { return least <= price && price <= most; }
};

// Whether any seat of the zone, free or not, has a price in the range.
bool has_price_in(const StoredShowing& showing, const Seating::Zone& zone, PriceRange prices);

// The free seats of one pool of a showing within a range of prices, and rankings of their runs.
class SeatIndex {
 public:
  // The showing's index for these, up to date. It lasts until that showing's next is asked for.
  // Ranges that hold the same of the showing's prices share one.
  static SeatIndex& of(const StoredShowing& showing, Pool pool, PriceRange prices);

  SeatIndex(const StoredShowing& showing, Pool pool, PriceRange prices);

  const Supply& supply() const { return supply_; }
  // Up to date. It lasts until the next call.
  Ranking& ranking(RunShape shape);

 private:
  void catch_up();
  void read_seat(std::uint32_t seat);
  void read_all_seats();

  const StoredShowing* showing_;
  Pool pool_;
  PriceRange prices_;
  RecentChanges::Position seen_ = 0;
  Supply supply_;
  std::vector<std::unique_ptr<Ranking>> rankings_;  // the one used last is first
};

}  // namespace usher::engine
