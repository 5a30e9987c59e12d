// What the positions of seats say about their order and neighbours.
#pragma once

#include <span>
#include <vector>

#include "api/plans/draft.hpp"

namespace usher::api {

// Orders seats along the line or curve that they lie on, starting at the end with the lower number.
// Gives several rows if the pieces prove to be separate rows that share a name. O(n log n).
std::vector<DraftRow> order_by_positions(DraftRow row);

// The median step between the seats of these ordered rows, or 0 if they have too few to tell.
double usual_step(std::span<const DraftRow* const> rows);

// Sets joins_next in an ordered row, except at clearly wider steps. `usual` is the step of the rows
// around, or 0; it decides for a row too short to show its own.
void join_by_positions(const DraftRow& row, double usual);

}  // namespace usher::api
