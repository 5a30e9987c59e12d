#pragma once

#include <vector>

#include "base/check.hpp"
#include "engine/events/events.hpp"

namespace usher::engine {

inline std::vector<msg::Event> events_in(ByteView records) {
  std::vector<msg::Event> events;
  for (EventReader reader(records); reader.unread_bytes() > 0;) {
    USHER_CHECK(reader.next());
    if (const auto event = reader.event()) events.push_back(*event);
  }
  return events;
}

}  // namespace usher::engine
