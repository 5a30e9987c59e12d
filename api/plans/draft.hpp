// A plan as a reader finds it in a file: unchecked, unordered, and without neighbours.
#pragma once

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

}  // namespace usher::api
