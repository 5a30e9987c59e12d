// Who is let out of a waiting room, and when.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/requests/operations.hpp"

namespace usher::engine {

// What the showings that use a waiting room make of it at one moment.
struct QueueTerms {
  std::optional<std::uint32_t> per_second;  // none if no showing uses it
  Duration admit_time = kMaxDuration;
  Instant opens_at = Instant::max();
  // The free seats and places that an admitted buyer could take.
  std::uint64_t on_sale = 0;
  // No showing that could use it will sell again, as things stand.
  bool is_over = true;
};

QueueName queue_of(const StoredShowing& showing);
QueueTerms queue_terms(const State& state, const QueueName& queue, Instant now);

// Admits a buyer who joins while nobody waits, if the pace and the free seats allow. The room is
// null if they are the first to join it.
std::optional<Intake> intake_at_once(const WaitingRoom* room, const QueueTerms& terms, Instant now);

// For a new order in a showing that has a waiting room: its buyer no longer counts for a free seat.
void end_choosing(State& state, const StoredShowing& showing, std::string_view buyer);

// Refuses a buyer whose turn it is not, if the showing's public sale is open and has a queue.
Checked<void> check_admitted(const State& state, const StoredShowing& showing,
                             std::string_view buyer, Instant now);

// The wait of one who has so many ahead.
Duration estimated_wait(const QueueTerms& terms, std::uint64_t ahead, Instant now);

// The decisions that the waiting rooms call for, which the caller must commit in this order. Each
// costs one of the budget, as does a room that needs none.
std::vector<Decision> queue_steps(State& state, Instant now, std::uint32_t& budget);

}  // namespace usher::engine
