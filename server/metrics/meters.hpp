// What the stages note about their work, for metrics.hpp to report. Each group has one writer and
// cache lines of its own, which no other thread touches between scrapes.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>

#include "base/threads/counter.hpp"
#include "base/threads/ring.hpp"
#include "base/time.hpp"
#include "gateway/request_counts.hpp"

namespace usher::server {

// Counts values in buckets with these rising upper bounds, and one more bucket for the rest.
template <const auto& Bounds>
struct BucketCounts {
  void add(std::uint64_t value, std::uint64_t times = 1) {
    buckets[std::ranges::lower_bound(Bounds, value) - Bounds.begin()].add(times);
    sum.add(static_cast<double>(value) * static_cast<double>(times));
  }

  std::array<Counter, Bounds.size() + 1> buckets;
  // Not an integer: as nanoseconds, the waits of a busy server would overflow within months.
  Gauge<double> sum;
};

inline constexpr auto kTimeBoundsNs = std::to_array<std::uint64_t>(
    {100'000, 250'000, 500'000, 1'000'000, 2'500'000, 5'000'000, 10'000'000, 25'000'000, 50'000'000,
     100'000'000, 250'000'000, 500'000'000, 1'000'000'000, 2'500'000'000, 10'000'000'000});
inline constexpr auto kSizeBoundsBytes =
    std::to_array<std::uint64_t>({256, 1024, 4096, 16'384, 65'536, 262'144, 1'048'576});

struct alignas(kCacheLineBytes) GatewayMeters {
  BucketCounts<kTimeBoundsNs> latency_ns;
  Counter connections;
};

struct alignas(kCacheLineBytes) EngineMeters {
  Counter showings;
  Counter orders;
  Counter refunds_due;
  Counter open_attempts;
  Counter alerts;
  Counter promised_bytes;
  Gauge<Duration> expiry_lag;
  Gauge<Duration> clock_skew;
  Gauge<bool> at_capacity;
  Gauge<bool> leads;
  gateway::RequestCounts requests;
};

struct alignas(kCacheLineBytes) JournalMeters {
  BucketCounts<kTimeBoundsNs> sync_ns;
  BucketCounts<kSizeBoundsBytes> commit_bytes;
};

struct alignas(kCacheLineBytes) SnapshotMeters {
  // By the boot clock: when the last good snapshot began, or else when the server did.
  Gauge<std::chrono::nanoseconds> last_began;
  Counter failures;
};

struct Meters {
  GatewayMeters gateway;
  EngineMeters engine;
  JournalMeters journal;
  SnapshotMeters snapshots;
};

}  // namespace usher::server
