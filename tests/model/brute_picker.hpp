// The best seats, found by trying every run and every way to combine them.
#pragma once

#include <cstdint>
#include <vector>

#include "schemas/messages.hpp"

namespace usher::model {

struct Hall {
  const msg::ImportPlan& plan;
  std::vector<std::vector<bool>> free;  // for each showing, by seat
  std::vector<bool> suits;              // by seat: it passes the filters and is on sale
};

// How many of the seats asked for could be had, together or not.
std::uint32_t seats_to_be_had(const Hall& hall, const msg::BestSeats& asked);

// Empty if there is no way to seat the party.
std::vector<std::uint32_t> best_seats(const Hall& hall, const msg::BestSeats& asked);

// Whether taking the seats from `first` to `last` leaves a single free one at either end.
bool strands_a_seat(const Hall& hall, std::uint32_t first, std::uint32_t last);

bool are_side_by_side(const msg::ImportPlan& plan, const std::vector<std::uint32_t>& seats);

}  // namespace usher::model
