// What the numbers of seats say about their order and neighbours.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "api/plans/draft.hpp"

namespace usher::api {

// A name cut at its last digits, so that A9 sorts before A10. It points into the name.
struct Numbered {
  std::string_view prefix;
  std::optional<std::int64_t> value;
  std::string_view suffix;

  auto operator<=>(const Numbered&) const = default;
};

Numbered numbered(std::string_view name);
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

// How many numbers are left out between the seat at this index and the next.
std::int64_t numbers_skipped(const DraftRow& row, std::size_t at);

}  // namespace usher::api
