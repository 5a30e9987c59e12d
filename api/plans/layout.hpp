#pragma once

#include <cstddef>
#include <vector>

#include "schemas/messages.hpp"

namespace usher::api {

// A seat as a file gives it.
struct DraftSeat {
  msg::Seat seat;
  bool aisle_after = false;
};

// Fills in the plan's seats and focus. Sections and rows keep the order in which they first appear,
// and the first row is the front. A row whose numbers are all whole is sorted by them. Seats are
// neighbours if their numbers are consecutive and no aisle is between. Unless `positioned`, a seat
// is one unit wide, an aisle or a gap in the numbers is one more, and rows start at the left.
void lay_out(std::vector<DraftSeat> seats, bool positioned, msg::ImportPlan& plan);

}  // namespace usher::api
