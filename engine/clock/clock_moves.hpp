// Moves of engine time, by which it meets a wall clock that has been set.
//
// What was given as a date stays where it is: sale windows, slots, bans. What was given as a length
// of time keeps what it had left. Pauses and token buckets do so by being kept in steady time.
// The deadlines of locks, absences and admissions are carried along after the move, a few at a
// time, and nothing else is decided until that is done.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/queues/waiting_room.hpp"
#include "engine/types.hpp"

namespace usher::engine {

// The only decision whose time may be before that of the last.
struct ClockMoved {
  static constexpr DecisionType kType{90, "clock_moved"};
  // What its time would have been.
  Instant from;
};
USHER_DECISION_WITHOUT_EVENT(ClockMoved, (from))

// Carries the deadlines of the next so many waiting rooms, showings and orders.
struct DeadlinesCarried {
  static constexpr DecisionType kType{91, "deadlines_carried"};
  std::uint32_t count = 0;
};
USHER_DECISION_WITHOUT_EVENT(DeadlinesCarried, (count))

// How far the carrying has come: through the waiting rooms, and then the showings, each by name.
struct CarryPosition {
  QueueName last_queue;
  Name showing;
  std::optional<OrderId> next_order;  // in that showing
};
BOOST_DESCRIBE_STRUCT(CarryPosition, (), (last_queue, showing, next_order))

struct ClockMoves {
  // Of the last move.
  Instant from;
  Instant to;
  Instant steady_at;
  // Set until its deadlines have all been carried.
  std::optional<CarryPosition> carrying;

  Duration total() const { return to - steady_at; }
  // Engine time without its moves. It never goes back, but is no date.
  Instant steady(Instant time) const { return time - total(); }
};
BOOST_DESCRIBE_STRUCT(ClockMoves, (), (from, to, steady_at, carrying))

}  // namespace usher::engine
