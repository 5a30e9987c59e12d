// What keeps a request for new seats from being decided at all: overload, and each buyer's token
// bucket. It is not durable, and belongs to the engine and not to the state.
#pragma once

#include <string_view>
#include <vector>

#include "engine/fairness/token_buckets.hpp"
#include "engine/requests/refusals.hpp"

namespace usher::engine {

class Throttle {
 public:
  // Resends and bookings with a payment always pass.
  Checked<void> pass(const State& state, const msg::Lock& request, const Context& context);
  Checked<void> pass(const State& state, const msg::Book& request, const Context& context);
  Checked<void> pass(const State& state, const msg::Swap& request, const Context& context);

  // Gives back the memory of a rush that is over.
  void rest(const State& state, Instant now);

 private:
  Checked<void> pass_new(const State& state, const std::vector<msg::Item>& items,
                         std::string_view buyer, const Context& context);

  TokenBuckets buckets_;
};

}  // namespace usher::engine
