#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "base/result.hpp"
#include "bench/audits/violations.hpp"
#include "bench/histogram.hpp"
#include "bench/queue_figures.hpp"
#include "bench/script.hpp"
#include "client/cpp/failure.hpp"
#include "client/cpp/options.hpp"

namespace usher::bench {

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

  // What the expiry workload found out about the locks that ran out.
  struct Expiry {
    std::uint64_t locks = 0;
    // From their first deadline to their last.
    Duration spread{0};
    // From the deadline until all their seats were seen to be free. None if they never were.
    std::optional<Duration> took;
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
  std::optional<Expiry> expiry;
  std::optional<JoinFigures> join;
  std::optional<CrowdCounts> crowd;
  // What a workload with several phases found by an audit of its own.
  Violations violations;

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
