// What the numbers of seats say about their order and neighbours.
#pragma once

#include <cstdint>
#include <optional>

#include "api/plans/draft.hpp"
#include "base/names.hpp"

namespace usher::api {

inline Numbered seat_number(const DraftSeat* draft) { return numbered(draft->seat.number); }

// Whether every seat's number has digits.
bool is_numbered(const DraftRow& row);
// Whether the row has both odd and even numbers.
bool mixes_parities(const DraftRow& row);

// Sorts a row by its numbers, unless some have no digits or it is listed as an odd and an even
// side.
void order_by_numbers(DraftRow& row);

// Sets joins_next in an ordered row. `counts_by_one` says that its section has rows of odd and even
// numbers, so that a row of only 1 and 3 has lost a seat and is not an odd side.
void join_by_numbers(const DraftRow& row, bool counts_by_one);

// Where the sides of a row that is listed like 5 3 1 2 4 6 or 1 3 5 6 4 2 meet.
struct Seam {
  // The index of the first side's last seat.
  std::size_t at = 0;
  bool at_high_numbers = false;
};
std::optional<Seam> seam_of(const DraftRow& row);

// How many numbers are left out between the seat at this index and the next.
std::int64_t numbers_skipped(const DraftRow& row, std::size_t at);

}  // namespace usher::api
