// What the laws are shown, and what they count.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "schemas/messages.hpp"

namespace usher::laws {

using Money = std::int64_t;  // in minor units
using Time = std::int64_t;   // in milliseconds
using msg::EventType;
using msg::OrderState;

// How often each law had something to check, by names such as "law 2: a refund".
using Tally = std::map<std::string, std::uint64_t>;

inline void count(Tally& tally, const char* what, bool is_met = true) {
  if (is_met) ++tally[what];
}

// What one request made, or what time alone did.
struct Step {
  // The same for a request and its repeats, and for no other. Empty if there was none.
  std::string request;
  Time at = 0;  // by a clock that never goes back
  std::vector<msg::Event> events;

  // For what events leave out: a plan's seats, and tickets' codes.
  msg::Operation operation;
  std::vector<msg::Ticket> codes;  // all of one order's, if the reply listed them
  Uuid codes_of;
};

}  // namespace usher::laws
