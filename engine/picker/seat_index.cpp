#include "engine/picker/seat_index.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace usher::engine {

class SeatIndexes {
 public:
  std::vector<std::unique_ptr<SeatIndex>> recent;
  // The distinct prices of the seats, sorted: in each zone, and in all. Empty until needed.
  std::vector<std::pair<std::uint32_t, Amount>> zone_prices;
  std::vector<Amount> prices;
};

namespace {

constexpr std::size_t kIndexesPerShowing = 8;
constexpr std::size_t kRankingsPerIndex = 64;

// Moves the entry that matches to the front, or makes one there in place of the least recent.
template <class T>
T& find_or_make(std::vector<std::unique_ptr<T>>& entries, std::size_t most, auto&& matches,
                auto&& make) {
  auto found = std::ranges::find_if(entries, [&](const auto& entry) { return matches(*entry); });
  if (found == entries.end()) {
    if (entries.size() == most) entries.pop_back();
    found = entries.insert(entries.end(), make());
  }
  std::rotate(entries.begin(), found, found + 1);
  return *entries.front();
}

SeatIndexes& indexes_of(const StoredShowing& showing) {
  if (!showing.seat_indexes) {
    showing.seat_indexes = std::make_shared<SeatIndexes>();
    showing.stock.recent_changes().start(showing.plan->seat_count());
  }
  return *showing.seat_indexes;
}

void keep_distinct(auto& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  values.shrink_to_fit();
}

// Goes over the plan once after each update of the showing.
const SeatIndexes& with_prices(const StoredShowing& showing) {
  SeatIndexes& cache = indexes_of(showing);
  if (!cache.prices.empty()) return cache;
  auto& found = cache.zone_prices;
  for (const Seating::Block& block : showing.plan->seating().blocks()) {
    for (std::uint32_t seat = block.first; seat < block.first + block.size; ++seat) {
      const std::pair entry(block.zone, showing.price_of(Place::seat(seat)));
      if (found.empty() || found.back() != entry) found.push_back(entry);
    }
  }
  keep_distinct(found);
  for (const auto& entry : found) cache.prices.push_back(entry.second);
  keep_distinct(cache.prices);
  return cache;
}

// One range for all those that hold the same seats.
PriceRange snap_to_prices(const StoredShowing& showing, PriceRange range) {
  if (range == PriceRange{}) return range;
  const std::vector<Amount>& prices = with_prices(showing).prices;
  const auto first = std::lower_bound(prices.begin(), prices.end(), range.least);
  const auto end = std::upper_bound(first, prices.end(), range.most);
  if (first == end) return {.least = kMaxAmount, .most = {}};
  if (first == prices.begin() && end == prices.end()) return {};
  return {*first, *std::prev(end)};
}

}  // namespace

bool has_price_in(const StoredShowing& showing, const Seating::Zone& zone, PriceRange prices) {
  if (prices == PriceRange{}) return true;
  if (showing.seat_prices.size() == 0) return prices.holds(showing.details.prices[zone.category]);
  const auto at = static_cast<std::uint32_t>(&zone - showing.plan->seating().zones().data());
  const auto& known = with_prices(showing).zone_prices;
  const auto least = std::lower_bound(known.begin(), known.end(), std::pair(at, prices.least));
  return least != known.end() && least->first == at && prices.holds(least->second);
}

SeatIndex& SeatIndex::of(const StoredShowing& showing, Pool pool, PriceRange prices) {
  prices = snap_to_prices(showing, prices);
  SeatIndex& index = find_or_make(
      indexes_of(showing).recent, kIndexesPerShowing,
      [&](const SeatIndex& each) { return each.pool_ == pool && each.prices_ == prices; },
      [&] { return std::make_unique<SeatIndex>(showing, pool, prices); });
  index.catch_up();
  return index;
}

SeatIndex::SeatIndex(const StoredShowing& showing, Pool pool, PriceRange prices)
    : showing_(&showing), pool_(pool), prices_(prices) {
  read_all_seats();
}

Ranking& SeatIndex::ranking(RunShape shape) {
  Ranking& ranking = find_or_make(
      rankings_, kRankingsPerIndex, [&](const Ranking& each) { return each.shape() == shape; },
      [&] { return std::make_unique<Ranking>(showing_->plan->seating(), shape, seen_); });
  ranking.catch_up(showing_->stock.recent_changes());
  return ranking;
}

void SeatIndex::catch_up() {
  const RecentChanges& changes = showing_->stock.recent_changes();
  if (!changes.remembers(seen_)) read_all_seats();
  for (; seen_ < changes.position(); ++seen_) read_seat(changes[seen_]);
}

void SeatIndex::read_seat(std::uint32_t seat) {
  const bool open = showing_->stock.state_of(seat, pool_) == SeatState::free;
  supply_.open.set(seat, open);
  supply_.affordable.set(seat, open && prices_.holds(showing_->price_of(Place::seat(seat))));
}

void SeatIndex::read_all_seats() {
  const std::uint32_t seats = showing_->plan->seat_count();
  const Bytes& states = showing_->stock.states(pool_);
  static_assert(static_cast<int>(SeatState::free) == 0);
  supply_.open = SeatBits::of(
      seats, [&](std::uint32_t seat) { return (states[seat / 4] >> (seat % 4 * 2) & 3) == 0; });
  supply_.affordable =
      prices_ == PriceRange{} ? supply_.open : SeatBits::of(seats, [&](std::uint32_t seat) {
        return supply_.open[seat] && prices_.holds(showing_->price_of(Place::seat(seat)));
      });
  seen_ = showing_->stock.recent_changes().position();
}

}  // namespace usher::engine
