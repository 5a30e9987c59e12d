// Putting a cancelled showing back on sale.
#pragma once

#include <boost/describe/class.hpp>

#include "base/result.hpp"
#include "engine/ids.hpp"

namespace usher::engine {

struct State;

struct ShowingReopened {
  static constexpr DecisionType kType{92, "showing_reopened"};
  Name showing;
  Name by;
};
BOOST_DESCRIBE_STRUCT(ShowingReopened, (), (showing, by))

Result<void> apply(State& state, Stamp stamp, const ShowingReopened& decision);

}  // namespace usher::engine
