// A plan as a reader finds it in a file: unchecked, unordered, and without neighbours. A draft
// belongs to one import, on one thread.
#pragma once

#include <complex>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "api/plans/limits.hpp"
#include "base/result.hpp"
#include "schemas/messages.hpp"

namespace usher::api {

struct DraftSeat {
  // Without an id it gets the default one.
  msg::Seat seat;
  // For messages: "line 14".
  std::string where;
  // None leaves it to positions or numbers.
  std::optional<bool> aisle_after;
  bool positioned = false;
  // Tells apart the parts of a row that the file lists separately.
  std::size_t piece = 0;
};

struct DraftArea {
  msg::Area area;
  std::string where;
};

struct Draft {
  // Readers add through these, so that a plan past a limit is never built.
  Result<void> add(DraftSeat seat);
  Result<void> add(DraftArea area);

  PlanLimits limits;
  std::vector<DraftSeat> seats;
  std::vector<DraftArea> areas;
  std::optional<msg::Point> focus;
  // The front row is the one nearest to this.
  std::optional<msg::Point> stage;
  // The seats are in their final order, and an aisle_after is about the seat that follows.
  bool ordered = false;
  // The names come from a program, so two that are nearly alike may well be meant.
  bool generated = false;
  // The file is a drawing, which lists its rows in the order in which they were drawn.
  bool drawn = false;
  // Where the focus comes from, in words. lay_out sets it.
  std::string front;
  // Each starts with its place in the file, if it has one.
  std::vector<std::string> warnings;
  // Of a table: each meaning, with the header of the column that has it.
  std::vector<std::pair<std::string, std::string>> columns;
  std::vector<std::string> ignored_columns;
};

// The seats of one row, from end to end.
using DraftRow = std::vector<DraftSeat*>;

// A place or a step in the hall: abs() is its length, and arg() its direction.
using Vector = std::complex<double>;

inline Vector place_of(const DraftSeat* draft) { return {draft->seat.x, draft->seat.y}; }

inline msg::Point to_point(Vector place) {
  return {static_cast<float>(place.real()), static_cast<float>(place.imag())};
}

// From the seat at this index to the next.
inline Vector step_after(const DraftRow& row, std::size_t at) {
  return place_of(row[at + 1]) - place_of(row[at]);
}

inline double length_of(const DraftRow& row) {
  double length = 0;
  for (std::size_t at = 0; at + 1 < row.size(); ++at) length += std::abs(step_after(row, at));
  return length;
}

// The checks below are those of every format. An error starts with the place in the file.

// Commas separate seats in a list, so in ids they become hyphens, with a warning.
void replace_commas_in_ids(Draft& draft);

// Fills in default ids and categories, and checks names, ids and that lay_out can be called.
Result<void> complete_and_check(Draft& draft);

// Puts the seats in their final order, in which every run of neighbours is consecutive. Sets
// joins_next, the positions that are missing, and the focus if there is none. A section must have
// positions for all its seats or for none. docs/reference/plans.md has the rules.
void lay_out(Draft& draft);

// Checks what lay_out decided: that couple seats pair up, and that positions are in range.
Result<void> check_laid_out(const Draft& draft);

}  // namespace usher::api
