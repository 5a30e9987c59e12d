// What the numbers and positions of seats say about their order and neighbours. Rows point into a
// draft, whose seats must not move meanwhile.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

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

// Orders seats along the line or curve that they lie on, starting at the end with the lower number.
// Gives several rows if the pieces prove to be separate rows that share a name. O(n log n).
std::vector<DraftRow> order_by_positions(DraftRow row);

// The median step between the seats of these ordered rows, or 0 if they have too few to tell.
double usual_step(std::span<const DraftRow* const> rows);

// Sets joins_next in an ordered row, except at clearly wider steps. `usual` is the step of the rows
// around, or 0; it decides for a row too short to show its own.
void join_by_positions(const DraftRow& row, double usual);

}  // namespace usher::api
