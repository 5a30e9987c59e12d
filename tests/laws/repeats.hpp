#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tests/laws/checks.hpp"

namespace usher::laws {

// What one request made, or what time alone did.
struct Step {
  // The same for a request and its repeats, and for no other. Empty if there was none.
  std::string request;
  Time at = 0;  // by a clock that never goes back
  std::vector<msg::Event> events;
};

// Law 5. Sending any request twice is the same as once.
//
// No request that has made an event makes another when it is sent straight away again, but for a
// renewal or a turn in a waiting room. One about orders, tickets or money makes none whatever has
// come between, for as long as Usher promises to remember it.
class Repeats {
 public:
  // The books are those before the step.
  Result<void> check(const Step& step, const Books& books, Tally& tally) const;
  // The books are those after it.
  void remember(const Step& step, const Books& books);

 private:
  struct First {
    EventType type{};
    Time at = 0;
    std::uint64_t sequence = 0;
    bool is_lasting = false;
    Uuid order;  // nil if the event had none
    std::uint64_t order_opened_by = 0;

    bool is_remembered(const Books& books, Time now) const;
  };

  std::map<std::string, First> firsts_;
  std::uint64_t last_sequence_ = 0;
};

}  // namespace usher::laws
