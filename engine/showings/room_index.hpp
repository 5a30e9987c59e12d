// The rooms, each with its slots that are not cancelled. It is part of the state, is derived from
// the showings, and points to them.
#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "engine/types.hpp"

namespace usher::engine {

struct StoredShowing;

class RoomIndex {
 public:
  // By name, and so by date. Never empty.
  using Slots = std::map<std::string_view, const StoredShowing*>;
  using VenueAndRoom = std::pair<Name, Name>;

  // Both ignore a showing that is no slot.
  void add(const StoredShowing& showing);
  void remove(const StoredShowing& showing);

  const std::map<VenueAndRoom, Slots>& all() const { return rooms_; }

 private:
  std::map<VenueAndRoom, Slots> rooms_;
};

}  // namespace usher::engine
