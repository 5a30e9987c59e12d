#pragma once

#include <complex>

#include "api/plans/draft.hpp"

namespace usher::api {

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

}  // namespace usher::api
