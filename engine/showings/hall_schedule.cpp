#include "engine/showings/hall_schedule.hpp"

#include <algorithm>
#include <bit>

namespace usher::engine {
namespace {

Duration rounded_length(Instant from, Instant to) {
  return Duration(std::bit_floor(static_cast<std::uint64_t>((to - from).count())));
}

}  // namespace

void HallSchedule::Spans::add(const Name& name, Instant from, Instant to) {
  Alike& alike = by_length_[rounded_length(from, to)];
  alike.starts.emplace(from, name);
  alike.ends.emplace(to, name);
}

void HallSchedule::Spans::remove(const Name& name, Instant from, Instant to) {
  const Duration length = rounded_length(from, to);
  Alike& alike = by_length_[length];
  alike.starts.erase({from, name});
  alike.ends.erase({to, name});
  if (alike.starts.empty()) by_length_.erase(length);
}

const Name* HallSchedule::Spans::find_overlap(const IsIgnored& is_ignored, Instant from,
                                              Instant to) const {
  constexpr Duration kTick{1};
  const auto other_between = [&](const Edges& edges, Instant after, Instant before) -> const Name* {
    for (auto edge = edges.lower_bound({after + kTick, Name()});
         edge != edges.end() && edge->first < before; ++edge) {
      if (!is_ignored(edge->second)) return &edge->second;
    }
    return nullptr;
  };
  // A span here lasts at least `length` and less than twice that. So it overlaps exactly if it
  // starts less than `length` before `from` (and before `to`), or ends within `length` after it.
  for (const auto& [length, alike] : by_length_) {
    if (const Name* name = other_between(alike.starts, from - length, to)) return name;
    if (const Name* name = other_between(alike.ends, from, from + length + kTick)) return name;
  }
  return nullptr;
}

const Name& HallSchedule::Spans::latest() const {
  const auto last_of = [](const auto& entry) -> const auto& {
    return *entry.second.starts.rbegin();
  };
  return last_of(*std::ranges::max_element(by_length_, {}, last_of)).second;
}

void HallSchedule::for_each_latest(const std::pair<Name, Name>& first,
                                   const std::function<bool(const Name&)>& use) const {
  for (auto hall = halls_.lower_bound(first); hall != halls_.end(); ++hall) {
    if (!use(hall->second.showings.latest())) return;
  }
}

void HallSchedule::add(const HallUse& use) {
  Hall& hall = halls_[{use.venue, use.hall}];
  hall.showings.add(use.showing, use.starts_at, use.ends_at);
  if (const auto gap = use.turnaround) {
    hall.kept_clear.add(use.showing, use.starts_at - *gap, use.ends_at + *gap);
  }
}

void HallSchedule::remove(const HallUse& use) {
  Hall& hall = halls_[{use.venue, use.hall}];
  hall.showings.remove(use.showing, use.starts_at, use.ends_at);
  if (const auto gap = use.turnaround) {
    hall.kept_clear.remove(use.showing, use.starts_at - *gap, use.ends_at + *gap);
  }
  if (hall.showings.empty()) halls_.erase({use.venue, use.hall});
}

const Name* HallSchedule::find_clash(const HallUse& use, const IsIgnored& is_ignored) const {
  const auto found = halls_.find({use.venue, use.hall});
  if (found == halls_.end()) return nullptr;
  const Hall& hall = found->second;
  const IsIgnored is_no_other = [&](const Name& showing) {
    return showing == use.showing || (is_ignored && is_ignored(showing));
  };
  const Name* other = hall.kept_clear.find_overlap(is_no_other, use.starts_at, use.ends_at);
  if (other != nullptr || !use.turnaround) return other;
  return hall.showings.find_overlap(is_no_other, use.starts_at - *use.turnaround,
                                    use.ends_at + *use.turnaround);
}

}  // namespace usher::engine
