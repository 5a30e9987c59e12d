#pragma once

#include <chrono>

#include "base/time.hpp"

namespace usher {

// The machine's two clocks. The real one is thread-safe; tests supply their own.
class Clock {
 public:
  virtual ~Clock() = default;
  // Calendar time, which may be stepped in either direction.
  virtual Instant wall() const = 0;
  // Time since boot, suspension included. It never steps.
  virtual std::chrono::nanoseconds boot() const = 0;
  virtual void sleep_for(std::chrono::nanoseconds pause) = 0;
};

class SystemClock final : public Clock {
 public:
  Instant wall() const override;
  std::chrono::nanoseconds boot() const override;
  void sleep_for(std::chrono::nanoseconds pause) override;
};

}  // namespace usher
