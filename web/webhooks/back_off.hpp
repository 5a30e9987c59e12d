#pragma once

#include <string>

#include "base/random.hpp"
#include "base/time.hpp"

namespace usher::webhooks {

// The pauses between attempts at one message. Each is a random part, from half to all, of a time
// that doubles from `first` to `longest`.
class BackOff {
 public:
  BackOff(Duration first, Duration longest) : ceiling_(first), longest_(longest) {}

  Duration next(Random& random);

 private:
  Duration ceiling_;
  Duration longest_;
};

// The pause that a Retry-After header asks for, in seconds or as a date, but at most an hour. It is
// zero for a value that is neither.
Duration pause_asked_by(const std::string& retry_after, Instant now);

}  // namespace usher::webhooks
