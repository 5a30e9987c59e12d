// The events of all shards as one feed. Its cursor is the shards' own cursors joined by dots, in
// any order, since each names its store.
#pragma once

#include <string_view>

#include "client/cpp/failure.hpp"

namespace usher::client {

class Shards;

// One page, in order of time as far as the shards' clocks and pages allow.
Outcome merge_events(Shards& shards, const msg::ReadEvents& request);

// Whether the text has the form of a cursor, of a single server or of shards.
bool is_event_cursor(std::string_view text);

// The part of its cursor that stands for the event alone. The rest differs from reading to reading.
std::string_view identity_of(const msg::Event& event);

}  // namespace usher::client
