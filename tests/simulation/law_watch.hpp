#pragma once

#include <vector>

#include "tests/laws/laws.hpp"
#include "tests/model/model.hpp"

namespace usher::simulation {

// Shows the money laws each step's events, and takes them back to what a crash has left.
class LawWatch {
 public:
  explicit LawWatch(laws::Tally& tally) : tally_(tally) {}

  Result<void> follow(const model::Step& step, std::vector<msg::Event> events);
  Result<void> go_back_to(Sequence sequence);

 private:
  laws::Tally& tally_;
  laws::Laws laws_;
  laws::Laws laws_at_start_;
  std::vector<laws::Step> steps_since_start_;  // those that made events
  Instant last_now_;
  Duration elapsed_{};
};

}  // namespace usher::simulation
