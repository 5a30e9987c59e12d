#include "engine/showings/stock.hpp"

#include <algorithm>
#include <array>

namespace usher::engine {
namespace {

std::uint32_t& count_of(msg::Counts& counts, SeatState state) {
  constexpr std::array kFields{&msg::Counts::free, &msg::Counts::locked, &msg::Counts::sold,
                               &msg::Counts::blocked};
  return counts.*kFields[static_cast<std::size_t>(state)];
}

bool is_owned(SeatState state) { return state == SeatState::locked || state == SeatState::sold; }

}  // namespace

Stock::Stock(const Plan& plan, Sequence version)
    : states_((plan.seat_count() + 3) / 4), owners_(plan.seat_count()), version_(version) {
  counts_.capacity = plan.seat_count();
  for (const PlanArea& area : plan.layout().areas) {
    areas_.push_back({.capacity = area.capacity, .free = area.capacity});
    counts_.capacity += area.capacity;
  }
  counts_.free = counts_.capacity;
}

bool Stock::move(Place place, SeatState from, SeatState to, OrderHandle order, Sequence sequence) {
  const std::uint32_t index = place.index();
  if (place.is_seat()) {
    if (index >= owners_.size() || state_of(index) != from) return false;
    if (is_owned(from) && owners_[index] != order) return false;
    states_[index / 4] ^= (static_cast<int>(from) ^ static_cast<int>(to)) << (index % 4 * 2);
    owners_[index] = is_owned(to) ? order : OrderHandle{};
  } else {
    if (index >= areas_.size() || count_of(areas_[index], from) == 0) return false;
    --count_of(areas_[index], from);
    ++count_of(areas_[index], to);
  }
  --count_of(counts_, from);
  ++count_of(counts_, to);
  version_ = std::max(version_, sequence);
  return true;
}

}  // namespace usher::engine
