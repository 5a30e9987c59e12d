// A sale's first minutes: 35% locks, 33% renewals, 30% releases, 1% sales and 1% seat maps.
#include <algorithm>
#include <array>
#include <deque>
#include <numeric>
#include <vector>

#include "base/random.hpp"
#include "bench/workloads/workloads.hpp"

namespace usher::bench {
namespace {

// A showing lasts for 30 s, or until its sales (one request in a hundred) have taken 60% of it.
// The two are the same at the usual rate and size.
std::uint64_t requests_per_showing(const Shape& shape) {
  return 30 * std::min<std::uint64_t>(shape.pace.rate, shape.seats);
}

// Releases and sales end 31 of every 35 locks. So that there is always an order for them, those
// locks go to pairs that we believe are free, and their buyers wait in a queue to act again. The
// other locks are short, go to any pair, and are refused or left to expire.
class LaunchScript final : public Script {
 public:
  LaunchScript(const Shape& shape, ReplyLog& log)
      : log_(log),
        random_(shape.seed),
        pairs_(log.sale().pairs_per_showing()),
        requests_per_showing_(requests_per_showing(shape)),
        // Enough to go on acting while replies are 100 ms late.
        wanted_holders_(std::max<std::uint64_t>(
            1, std::min<std::uint64_t>(shape.pace.rate / 12 + 16, pairs_ / 5))) {
    mix_.fill(Action::lock);
    auto* rest = std::fill_n(mix_.data(), 33, Action::renew);
    rest = std::fill_n(rest, 30, Action::release);
    *rest++ = Action::sell;
    *rest++ = Action::seat_map;
    *rest = Action::short_lock;
  }

  Task next() override {
    if (sent_ % requests_per_showing_ == 0) open_showing();
    // Drawing without putting back makes each hundred requests hold the exact mix.
    const std::size_t drawn = sent_++ % mix_.size();
    std::swap(mix_[drawn], mix_[drawn + random_.below(mix_.size() - drawn)]);
    const Action action = mix_[drawn];

    if (action == Action::seat_map) return {.action = action, .pair = first_pair_};
    if (action == Action::short_lock) return lock_any_pair();
    if (action == Action::lock || idle_.empty()) return lock_free_pair();
    const OrderNumber order = idle_.front();
    idle_.pop_front();
    return log_.begin(action, order);
  }

  bool answered(const Task& task, msg::ReplyView reply, bool resent) override {
    const bool changed = log_.note(task, reply, resent);
    if (task.action == Action::seat_map || task.action == Action::short_lock) return changed;
    const Entry& entry = log_.entries()[task.order];
    if (entry.granted() && entry.closed == kNever) {
      idle_.push_back(task.order);
    } else {
      --holders_;
      if (!entry.is(msg::OrderState::sold) && task.pair >= first_pair_) free_.push_back(task.pair);
    }
    return changed;
  }

 private:
  void open_showing() {
    first_pair_ = static_cast<Pair>(sent_ / requests_per_showing_) * pairs_;
    free_.resize(pairs_);
    std::iota(free_.begin(), free_.end(), first_pair_);
  }

  Task lock_any_pair() {
    return log_.begin_lock(Action::short_lock,
                           first_pair_ + static_cast<Pair>(random_.below(pairs_)));
  }

  Task lock_free_pair() {
    if (holders_ >= wanted_holders_ || free_.empty()) return lock_any_pair();
    std::swap(free_[random_.below(free_.size())], free_.back());
    const Pair pair = free_.back();
    free_.pop_back();
    ++holders_;
    return log_.begin_lock(Action::lock, pair);
  }

  ReplyLog& log_;
  SeededRandom random_;
  std::uint32_t pairs_;
  std::uint64_t requests_per_showing_;
  std::uint64_t wanted_holders_;
  std::array<Action, 100> mix_{};
  std::uint64_t sent_ = 0;
  Pair first_pair_ = 0;
  // The pairs of the current showing that no holder has.
  std::vector<Pair> free_;
  // Orders from free_ that have not ended, and those of them with no request in flight.
  std::uint64_t holders_ = 0;
  std::deque<OrderNumber> idle_;
};

std::uint32_t launch_showings(const Shape& shape) {
  return static_cast<std::uint32_t>((shape.pace.requests - 1) / requests_per_showing(shape) + 1);
}

std::unique_ptr<Script> launch_script(const Shape& shape, ReplyLog& log) {
  return std::make_unique<LaunchScript>(shape, log);
}

}  // namespace

const Workload kLaunch{
    "launch", {3'000'000, 100'000, 16, 512}, 0.4, launch_showings, launch_script};

}  // namespace usher::bench
