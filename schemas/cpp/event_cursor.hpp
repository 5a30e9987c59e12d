// A place in the feed of events. Its text is opaque to clients, and is made and read only here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/sequence.hpp"
#include "base/time.hpp"
#include "base/uuid.hpp"

namespace usher::msg {

// The cursor after which the feed goes on with decision `sequence` + 1. From a ServerStatus:
//
//   event_cursor(status.store, status.sequence, instant_from_ms(status.now_at))
//
// `made_by` is an engine time by which decision `sequence` had been made. If the store is later
// rewound and makes that decision anew, the new one is later, and so the cursor is refused.
// Without a time, that goes unnoticed.
std::string event_cursor(const Uuid& store, Sequence sequence, Instant made_by = kMaxInstant);

struct EventCursor {
  std::uint64_t store_tag = 0;
  Sequence sequence = 0;
  Instant made_by;

  bool is_of(const Uuid& store) const;
};

// None unless the text is a whole cursor.
std::optional<EventCursor> parse_event_cursor(std::string_view text);

}  // namespace usher::msg
