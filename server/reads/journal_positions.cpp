#include "server/reads/journal_positions.hpp"

#include <algorithm>
#include <iterator>

namespace usher::server {

Result<persistence::Append> JournalRuns::read(Sequence first, Sequence last) {
  const auto holds_run = [&](const Place& place) {
    return place.asked_first == first && place.asked_last == last;
  };
  const auto found = std::ranges::find_if(
      places_, [&](const Place& place) { return holds_run(place) || place.next() == first; });
  if (found != places_.end()) {
    places_.splice(places_.begin(), places_, found);
  } else {
    if (places_.size() == kPlaces) places_.pop_back();
    USHER_TRY_LET(reader, persistence::JournalReader::open(disk_, store_, first));
    places_.push_front({std::move(reader)});
  }

  Place& place = places_.front();
  place.used_at = clock_.boot();
  if (!holds_run(place)) {
    if (const Result<void> read = read_run(place, first, last); !read) {
      places_.pop_front();
      return read.error();
    }
  }
  return persistence::Append{place.run_first, place.next() - 1, place.records};
}

Result<void> JournalRuns::read_run(Place& place, Sequence first, Sequence last) const {
  place.asked_first = first;
  place.asked_last = last;
  place.records = Bytes();
  do {
    USHER_TRY_LET(next, place.reader.next(last));
    if (!next) break;
    if (place.records.empty()) place.run_first = next->first;
    append(place.records, next->records);
  } while (place.records.size() < run_bytes_);
  return {};
}

void JournalRuns::close_idle() {
  while (!places_.empty() && clock_.boot() - places_.back().used_at >= kIdleTime) {
    places_.pop_back();
  }
}

void Bookmarks::add(const persistence::JournalPosition& position) {
  if (!positions_.insert_or_assign(position.next_sequence, position).second) return;
  oldest_first_.push_back(position.next_sequence);
  if (oldest_first_.size() <= kMost) return;
  positions_.erase(oldest_first_.front());
  oldest_first_.pop_front();
}

const persistence::JournalPosition* Bookmarks::before(Sequence sequence) const {
  // No commit holds more decisions, and even as commits of one they would fill only two segments.
  constexpr Sequence kNear = 16'384;
  const auto after = positions_.upper_bound(sequence);
  if (after == positions_.begin()) return nullptr;
  const auto& [first, position] = *std::prev(after);
  return sequence - first < kNear ? &position : nullptr;
}

}  // namespace usher::server
