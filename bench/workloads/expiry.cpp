// Many locks that run out together, and other buyers who arrive just then.
#include <algorithm>
#include <thread>
#include <vector>

#include "bench/workloads/workloads.hpp"

namespace usher::bench {
namespace {

using client::Deadline;

constexpr std::uint64_t kOthersPerSecond = 10'000;
constexpr std::chrono::seconds kLongestExpiry{30};

// Nine requests in ten lock seats of the last showing. The tenth looks at one of the other
// showings that still had locked seats.
class OthersScript final : public Script {
 public:
  explicit OthersScript(ReplyLog& log)
      : log_(log),
        pairs_(log.sale().pairs_per_showing()),
        first_pair_(log.sale().pairs() - pairs_) {
    for (Pair pair = 0; pair < first_pair_; pair += pairs_) watched_.push_back(pair);
  }

  Task next() override {
    if (++sent_ % 10 == 0 && !watched_.empty()) {
      return {.action = Action::get_showing, .pair = watched_[sent_ / 10 % watched_.size()]};
    }
    return log_.begin_lock(Action::short_lock, first_pair_ + sent_ % pairs_);
  }

  bool answered(const Task& task, msg::ReplyView reply, bool resent) override {
    if (task.action != Action::get_showing) return log_.note(task, reply, resent);
    const auto showing = answer_in<msg::Showing>(reply);
    const auto counts = showing ? showing->counts() : std::nullopt;
    const bool freed = counts && counts->locked() == 0;
    if (freed && std::erase(watched_, task.pair) > 0) last_freed_at_ = Deadline::clock::now();
    return false;
  }

  bool is_done() const override { return watched_.empty(); }
  Deadline last_freed_at() const { return last_freed_at_; }

 private:
  ReplyLog& log_;
  Pair pairs_;
  Pair first_pair_;
  // The first pair of each showing.
  std::vector<Pair> watched_;
  std::uint32_t sent_ = 0;
  Deadline last_freed_at_;
};

Duration deadline_spread(const ReplyLog& log) {
  Instant first = kMaxInstant;
  Instant last;
  for (const Entry& entry : log.entries()) {
    if (!entry.granted()) continue;
    first = std::min(first, entry.expires_at);
    last = std::max(last, entry.expires_at);
  }
  return std::max(last - first, Duration(0));
}

// A pair for each of the many locks, and one more showing for the other buyers.
std::uint32_t expiry_showings(const Shape& shape) { return a_pair_for_each_request(shape) + 1; }

// Takes the shape's number of locks with one deadline, and waits for it. From then until their
// seats are free it sends 10,000 other requests a second. The tally is of those alone.
Result<Tally, client::Failure> run_expiry(Load& load, const Observer& observer) {
  ReplyLog& log = load.log();
  const Shape& shape = load.shape();
  // Time enough at 40,000 locks a second. On a slower server the deadlines spread out.
  const Deadline deadline = client::deadline_in(Duration(1000 + shape.pace.requests / 40));
  // A client can ask only for a duration, so each lock asks for what is left until the deadline.
  LockScript locks(log, [&, pair = Pair{0}]() mutable {
    const auto left = std::chrono::ceil<Duration>(deadline - Deadline::clock::now());
    Task task = log.begin_lock(Action::lock, pair++);
    task.duration_ms = static_cast<std::uint32_t>(std::max(left, Duration(1)).count());
    return task;
  });
  USHER_TRY_LET(locked, load.drive(locks, shape.pace, observer));
  const std::int64_t spread_ms = deadline_spread(log).count();

  const Pace pace{.requests = kOthersPerSecond * kLongestExpiry.count(),
                  .rate = kOthersPerSecond,
                  .connections = 4,
                  .in_flight = 2048};
  log.prepare(pace.requests);
  OthersScript others(log);
  // A little early, to be connected in time.
  std::this_thread::sleep_until(deadline - std::chrono::milliseconds(5));
  auto tally = load.drive(others, pace);
  USHER_TRY(tally);

  const Duration took =
      std::max(std::chrono::ceil<Duration>(others.last_freed_at() - deadline), {});
  load.findings().fields = {
      {"expired", locked.granted},
      {"deadline_spread_ms", spread_ms},
      {"expiry_ms", others.is_done() ? boost::json::value(took.count()) : nullptr}};
  load.findings().first_lines.emplace_back(
      "meanwhile", fmt::format("{} locks, due within {} ms of each other, {}",
                               fmt::group_digits(locked.granted), spread_ms,
                               others.is_done() ? fmt::format("expired in {} ms", took.count())
                                                : "did NOT all expire"));
  return tally;
}

}  // namespace

const Workload kExpiry{"expiry", {1'000'000, 0, 16, 64}, 1, expiry_showings, nullptr, run_expiry};

}  // namespace usher::bench
