// What every listing shares: a bound on the work for one page, and the place to go on from.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "engine/requests/refusals.hpp"
#include "engine/types.hpp"

namespace usher::engine {

class PageBudget {
 public:
  explicit PageBudget(std::uint32_t limit)
      : results_left_(limit == 0 ? kDefaultResults : std::min(limit, kMostResults)) {}

  bool is_spent() const { return results_left_ == 0 || work_ >= kMostWork; }
  void skip() { ++work_; }
  void add_work(std::size_t work) { work_ += work; }
  // `parts` counts what makes this result large, such as its tickets.
  void add_result(std::size_t parts) {
    // A listing may go past its limit to keep results together.
    if (results_left_ > 0) --results_left_;
    work_ += 1 + parts;
  }

 private:
  static constexpr std::uint32_t kDefaultResults = 100;
  static constexpr std::uint32_t kMostResults = 1000;
  static constexpr std::size_t kMostWork = 8192;

  std::uint32_t results_left_;
  std::size_t work_ = 0;
};

// The first thing that the next page looks at. Each listing uses the fields that it needs. It holds
// no handle, so it survives a restart.
struct Cursor {
  Instant starts_at;
  Name showing;
  Sequence sequence = 0;
  OrderId order;
};
BOOST_DESCRIBE_STRUCT(Cursor, (), (starts_at, showing, sequence, order))

// Empty text is the start of a listing.
Checked<Cursor> parse_cursor(std::string_view text);
std::string format_cursor(const Cursor& cursor);

}  // namespace usher::engine
