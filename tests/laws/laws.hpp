// The five money laws of docs/testing.md, checked from the public events alone. They share no code
// with the engine or the reference model, so that a mistake in both of those still shows.
#pragma once

#include "base/result.hpp"
#include "tests/laws/checks.hpp"
#include "tests/laws/repeats.hpp"

namespace usher::laws {

// It must see a store's events from the first. Copy it to keep a point to return to.
class Laws {
 public:
  // An error names the law that the step broke. The object is then of no further use.
  Result<void> follow(const Step& step, Tally& tally);

 private:
  Result<void> follow_event(const msg::Event& event, Time now, Tally& tally);
  Result<void> enter(const msg::Event& event, Account&& account);

  Books books_;
  Repeats repeats_;
};

}  // namespace usher::laws
