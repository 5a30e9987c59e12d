// Reads seats as people type them. docs/reference/plans.md has the rules, which _seat_names.py
// repeats.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.hpp"
#include "base/result.hpp"
#include "client/cpp/failure.hpp"

namespace usher::client {

// Like "Stalls-B-1". It is the seat's id too, unless the plan gave it another.
std::string label_of(const msg::Seat& seat);

class SeatNames {
 public:
  using Seats = Result<std::vector<std::uint32_t>, Failure>;

  // The plan must outlive this.
  explicit SeatNames(const msg::Plan& plan);

  // The text is a seat's id or label in any spelling, a range, or a list of those. Refuses with
  // unknown_seat what is none of them, or could be more than one.
  Seats find(std::string_view typed) const;

 private:
  // Each seat has two names: its id, and after all ids, its label.
  std::string name_at(std::uint32_t at) const;
  // No seat or one.
  Seats find_one(std::string_view typed) const;
  Seats find_range(std::string_view typed) const;
  // Empty unless both are numbered alike in one row.
  std::vector<std::uint32_t> between(std::uint32_t first, std::uint32_t last) const;

  const msg::Plan& plan_;
  NameIndex index_;
};

}  // namespace usher::client
