#include "engine/picker/seat_index.hpp"

#include <algorithm>

namespace usher::engine {
namespace {

constexpr std::size_t kIndexesPerShowing = 8;
constexpr std::size_t kRankingsPerIndex = 64;

// Moves the entry that matches to the front, or makes one there in place of the least recent.
template <class T>
T& recall(std::vector<std::unique_ptr<T>>& entries, std::size_t most, auto&& matches, auto&& make) {
  auto found = std::ranges::find_if(entries, [&](const auto& entry) { return matches(*entry); });
  if (found == entries.end()) {
    if (entries.size() == most) entries.pop_back();
    found = entries.insert(entries.end(), make());
  }
  std::rotate(entries.begin(), found, found + 1);
  return *entries.front();
}

}  // namespace

class SeatIndexes {
 public:
  std::vector<std::unique_ptr<SeatIndex>> recent;
};

void SeatIndexesDeleter::operator()(SeatIndexes* indexes) const { delete indexes; }

SeatIndex& SeatIndex::of(const Showing& showing, Pool pool, PriceRange prices) {
  if (!showing.seat_indexes) {
    showing.seat_indexes.reset(new SeatIndexes);
    showing.stock.recent_changes().start(showing.plan->seat_count());
  }
  SeatIndex& index = recall(
      showing.seat_indexes->recent, kIndexesPerShowing,
      [&](const SeatIndex& each) { return each.pool_ == pool && each.prices_ == prices; },
      [&] { return std::make_unique<SeatIndex>(showing, pool, prices); });
  index.catch_up();
  return index;
}

SeatIndex::SeatIndex(const Showing& showing, Pool pool, PriceRange prices)
    : showing_(&showing), pool_(pool), prices_(prices) {
  read_all_seats();
}

Ranking& SeatIndex::ranking(RunShape shape) {
  Ranking& ranking = recall(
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
