// Who is let out of a waiting room, and when.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/operations.hpp"

namespace usher::engine {

// What the showings that use a waiting room make of it at one moment.
struct QueueTerms {
  std::optional<std::uint32_t> per_second;  // none if no showing uses it
  Duration admit_time = kMaxDuration;
  Instant opens_at = Instant::max();
  bool is_selling = false;
  // No showing that could use it will sell again, as things stand.
  bool is_over = true;
};

QueueName queue_of(const Showing& showing);
QueueTerms queue_terms(const State& state, const QueueName& queue, Instant now);

// Admits as many of the first `length` in the line as the pace allows, if any.
std::optional<Intake> next_intake(const Line& line, std::uint32_t length, const QueueTerms& terms,
                                  Instant now);

// Refuses a buyer whose turn it is not, if the showing's public sale is open and has a queue.
Checked<void> check_admitted(const State& state, const Showing& showing, std::string_view buyer,
                             Instant now);

// The wait of one who has so many ahead.
Duration estimated_wait(const QueueTerms& terms, std::uint64_t ahead, Instant now);

// The next decision that the waiting rooms call for, which the caller must commit. Each room looked
// at costs one of the budget. Returns none when this round is done or out of budget.
std::optional<Decision> next_queue_step(State& state, Instant now, std::uint32_t& budget);

}  // namespace usher::engine
