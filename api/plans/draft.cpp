#include "api/plans/draft.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace usher::api {

Result<void> Draft::add(DraftSeat seat) {
  if (seats.size() >= limits.seats) return limits.too_many_seats();
  // One line can give its names to all seats, so they cannot wait to be checked with the rest.
  const msg::Seat& named = seat.seat;
  for (const std::string* name : {&named.section, &named.row, &named.number, &named.category}) {
    if (name->size() <= kMaxNameBytes) continue;
    return Error{fmt::format("the name '{:.40}…' is longer than {} bytes", *name, kMaxNameBytes)};
  }
  seats.push_back(std::move(seat));
  return {};
}

Result<void> Draft::add(DraftArea area) {
  if (areas.size() >= kMaxPlanAreas) {
    return Error{fmt::format("the plan passes the limit of {} areas", kMaxPlanAreas)};
  }
  areas.push_back(std::move(area));
  return {};
}

}  // namespace usher::api
