#pragma once

#include <atomic>
#include <cstdint>

namespace usher {

// A figure that one thread writes and any may read. Having one writer, it needs no locked
// instruction, and costs what a plain integer does. It orders no other memory.
template <class Value>
class Gauge {
 public:
  void set(Value value) { value_.store(value, std::memory_order_relaxed); }
  void add(Value more = 1) { set(get() + more); }
  Value get() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<Value> value_{};
};

using Counter = Gauge<std::uint64_t>;

}  // namespace usher
