// What an order stores of its visit.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/types.hpp"

namespace usher::engine {

// The times of a sold order that needs a check-in.
struct VisitTimes {
  Instant starts_at;
  Instant ends_at;
  Instant check_in_opens_at;
  Instant check_in_closes_at;
  // The end comes before the buyer has had the usual time to check in.
  bool is_cut_short = false;
};
BOOST_DESCRIBE_STRUCT(VisitTimes, (),
                      (starts_at, ends_at, check_in_opens_at, check_in_closes_at, is_cut_short))

struct Visit {
  VisitTimes times;
  Instant checked_in_at;
  Instant ended_at;
  // The order's version before its last check-in, and before its last step-out. They tell resends.
  std::uint32_t checked_in_from = 0;
  std::uint32_t stepped_out_from = 0;
};
BOOST_DESCRIBE_STRUCT(Visit, (),
                      (times, checked_in_at, ended_at, checked_in_from, stepped_out_from))

// When an order's state runs out, and when a reminder of that is due. Zero is never.
struct Timing {
  Instant expires_at;
  Instant remind_at;
};
BOOST_DESCRIBE_STRUCT(Timing, (), (expires_at, remind_at))

// What a sale, or the loss of a slot, makes of a visit.
struct VisitPlan {
  VisitTimes times;
  Timing timing;
};
BOOST_DESCRIBE_STRUCT(VisitPlan, (), (times, timing))

inline Instant deadline_of(const std::optional<VisitPlan>& visit) {
  return visit ? visit->timing.expires_at : Instant();
}

}  // namespace usher::engine
