// The one driver of every workload. It borrows its script and requests for the length of a call.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "base/result.hpp"
#include "bench/sale.hpp"
#include "client/cpp/failure.hpp"
#include "client/cpp/options.hpp"
#include "client/cpp/transport/socket.hpp"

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
  double percentile_ms(double share) const {
    const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(count_)));
    std::uint64_t seen = 0;
    for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
      seen += counts_[bucket];
      if (seen == 0 || seen < rank) continue;
      const std::size_t shift = std::max<std::size_t>(bucket >> kPrecisionBits, 1) - 1;
      const std::uint64_t top_ns = ((bucket - (shift << kPrecisionBits) + 1) << shift) - 1;
      return static_cast<double>(std::min(top_ns, max_ns_)) / 1e6;
    }
    return 0;
  }
  double max_ms() const { return static_cast<double>(max_ns_) / 1e6; }

 private:
  // Each power of two is split into 2^kPrecisionBits buckets.
  static constexpr std::size_t kPrecisionBits = 7;

  std::array<std::uint64_t, std::size_t{64} << kPrecisionBits> counts_{};
  std::uint64_t count_ = 0;
  std::uint64_t max_ns_ = 0;
};

// Chooses requests and takes their replies. The driver decides when, and how many.
class Script {
 public:
  virtual ~Script() = default;

  // Whether next() has a task. If not, it is asked again in a few milliseconds.
  virtual bool is_ready(client::Deadline /*now*/) { return true; }
  virtual Task next() = 0;
  // Called once for each task, however often it had to be sent. Returns whether the request
  // changed the server's state. The reply is read in place, and lasts for the call.
  virtual bool answered(const Task& task, msg::ReplyView reply, bool resent) = 0;
  // True ends the run early: nothing more is sent.
  virtual bool is_done() const { return false; }
};

struct Pace {
  std::uint64_t requests = 0;
  // Requests a second, sent in 1 ms ticks whatever the replies do. With 0, each reply is followed
  // by the next request.
  std::uint64_t rate = 0;
  std::uint64_t connections = 0;
  // The most that are unanswered on one connection. At a set rate the rest wait, as a mere count.
  std::uint64_t in_flight = 0;
  // Whether to keep trying when no address takes a connection.
  bool wait_for_server = true;
  // Once this is set, nothing more is sent.
  const std::atomic<bool>* stop = nullptr;
};

// At a set rate, what has not been sent this long after the planned end is never sent.
inline constexpr std::chrono::seconds kMaxLateness{1};

// A wait of this long for any reply at all counts as a gap in service.
inline constexpr std::chrono::milliseconds kLeastGap{500};

struct Tally {
  struct Second {
    std::uint64_t requests = 0;
    std::uint64_t changes = 0;
  };

  std::uint64_t sent = 0;
  std::uint64_t granted = 0;
  std::uint64_t refused = 0;
  std::map<msg::Status, std::uint64_t> refusals;
  std::array<std::uint64_t, kActions> actions{};
  std::uint64_t reconnections = 0;
  std::uint64_t gaps = 0;
  Duration longest_gap{0};
  std::chrono::nanoseconds elapsed{};
  // At a set rate, both go by the planned send time.
  Histogram latency;
  std::vector<Second> seconds;

  std::uint64_t sent_as(Action action) const { return actions[static_cast<std::size_t>(action)]; }
  std::uint64_t answered() const { return granted + refused; }
};

// Called after every round of the poll loop, so it must be quick.
using Observer = std::function<void(const Tally&)>;

// Runs a script against a server, on this thread, until every request sent has its answer. A
// connection that breaks or falls silent is opened again, and its unanswered requests are resent.
// Among the engines of a shard it finds and follows the leader. It fails when no reply has come for
// server.timeout.
Result<Tally, client::Failure> drive(const client::Options& server, Requests& requests,
                                     Script& script, const Pace& pace, const Observer& observer);

}  // namespace usher::bench
