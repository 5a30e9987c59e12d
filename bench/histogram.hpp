#pragma once

#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>

namespace usher::bench {

// Counts latencies in fixed memory. A percentile is never understated, and overstated by under 1%.
class Histogram {
 public:
  void add(std::chrono::nanoseconds latency) {
    const auto ns = static_cast<std::uint64_t>(latency.count() < 0 ? 0 : latency.count());
    const std::size_t shift = std::bit_width(ns >> (kPrecisionBits + 1));
    ++counts_[(shift << kPrecisionBits) + (ns >> shift)];
    ++count_;
    if (ns > max_ns_) max_ns_ = ns;
  }

  // The latency that this share (0 to 1) of the samples do not exceed. Zero if there are none.
  double percentile_ms(double share) const;
  double max_ms() const { return static_cast<double>(max_ns_) / 1e6; }

 private:
  // Each power of two is split into 2^kPrecisionBits buckets.
  static constexpr std::size_t kPrecisionBits = 7;

  std::array<std::uint64_t, std::size_t{64} << kPrecisionBits> counts_{};
  std::uint64_t count_ = 0;
  std::uint64_t max_ns_ = 0;
};

}  // namespace usher::bench
