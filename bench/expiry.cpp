#include "bench/expiry.hpp"

#include <algorithm>
#include <thread>
#include <vector>

namespace usher::bench {
namespace {

using client::Deadline;

constexpr std::uint64_t kOthersPerSecond = 10'000;
constexpr std::chrono::seconds kLongestExpiry{30};

// A client can ask only for a duration, so each lock asks for what is left until the deadline.
class CrowdScript final : public Script {
 public:
  CrowdScript(ReplyLog& ledger, Deadline deadline) : ledger_(ledger), deadline_(deadline) {}

  Task next() override {
    const auto left = std::chrono::ceil<Duration>(deadline_ - Deadline::clock::now());
    Task task = ledger_.begin_lock(Action::lock, next_pair_++);
    task.duration_ms = static_cast<std::uint32_t>(std::max(left, Duration(1)).count());
    return task;
  }

  bool answered(const Task& task, const msg::Reply& reply, bool resent) override {
    return ledger_.note(task, reply, resent);
  }

 private:
  ReplyLog& ledger_;
  Deadline deadline_;
  Pair next_pair_ = 0;
};

// Nine requests in ten lock seats of the last showing. The tenth looks at one of the crowd's
// showings that still had locked seats.
class OthersScript final : public Script {
 public:
  explicit OthersScript(ReplyLog& ledger)
      : ledger_(ledger),
        pairs_(ledger.sale().pairs_per_showing()),
        first_pair_(ledger.sale().pairs() - pairs_) {
    for (Pair pair = 0; pair < first_pair_; pair += pairs_) watched_.push_back(pair);
  }

  Task next() override {
    if (++sent_ % 10 == 0 && !watched_.empty()) {
      return {.action = Action::get_showing, .pair = watched_[sent_ / 10 % watched_.size()]};
    }
    return ledger_.begin_lock(Action::short_lock, first_pair_ + sent_ % pairs_);
  }

  bool answered(const Task& task, const msg::Reply& reply, bool resent) override {
    if (task.action != Action::get_showing) return ledger_.note(task, reply, resent);
    const auto* showing = std::get_if<msg::Showing>(&reply.body);
    const bool freed = showing != nullptr && showing->counts && showing->counts->locked == 0;
    if (freed && std::erase(watched_, task.pair) > 0) last_freed_at_ = Deadline::clock::now();
    return false;
  }

  bool is_done() const override { return watched_.empty(); }
  Deadline last_freed_at() const { return last_freed_at_; }

 private:
  ReplyLog& ledger_;
  Pair pairs_;
  Pair first_pair_;
  // The first pair of each showing.
  std::vector<Pair> watched_;
  std::uint32_t sent_ = 0;
  Deadline last_freed_at_;
};

Duration deadline_spread(const ReplyLog& ledger) {
  Instant first = kMaxInstant;
  Instant last;
  for (const Entry& entry : ledger.entries()) {
    if (!entry.granted()) continue;
    first = std::min(first, entry.expires_at);
    last = std::max(last, entry.expires_at);
  }
  return std::max(last - first, Duration(0));
}

}  // namespace

std::uint32_t expiry_showings(const Shape& shape) { return a_pair_for_each_request(shape) + 1; }

Result<Tally, client::Failure> run_expiry(const client::Options& server, Sale& sale,
                                          ReplyLog& ledger, const Shape& shape,
                                          const Observer& observer) {
  // Time enough at 40,000 locks a second. On a slower server the deadlines spread out.
  const Deadline deadline = client::deadline_in(Duration(1000 + shape.pace.requests / 40));
  CrowdScript crowd(ledger, deadline);
  const auto locked = drive(server, sale, crowd, shape.pace, observer);
  USHER_TRY(locked);
  Tally::Expiry expiry{.locks = locked->granted, .spread = deadline_spread(ledger)};

  const Pace pace{.requests = kOthersPerSecond * kLongestExpiry.count(),
                  .rate = kOthersPerSecond,
                  .connections = 4,
                  .in_flight = 2048};
  ledger.prepare(pace.requests);
  OthersScript others(ledger);
  // A little early, to be connected in time.
  std::this_thread::sleep_until(deadline - std::chrono::milliseconds(5));
  auto tally = drive(server, sale, others, pace, {});
  USHER_TRY(tally);
  if (others.is_done()) {
    expiry.took = std::max(std::chrono::ceil<Duration>(others.last_freed_at() - deadline), {});
  }
  tally->expiry = expiry;
  return tally;
}

}  // namespace usher::bench
