// Whole purchases at a concert: each lock is followed by its checkout, and that by its payment.
#include <deque>

#include "bench/workloads/workloads.hpp"

namespace usher::bench {
namespace {

constexpr std::uint64_t kStepsOfPurchase = 3;

std::uint64_t purchases_in(const Shape& shape) {
  return (shape.pace.requests + kStepsOfPurchase - 1) / kStepsOfPurchase;
}

// A step is sent only once the one before it is confirmed, and goes before any new lock. A refusal
// ends its purchase.
class PurchaseScript final : public Script {
 public:
  PurchaseScript(const Shape& shape, ReplyLog& log) : log_(log), purchases_(purchases_in(shape)) {}

  bool is_ready(client::Deadline) override { return !steps_.empty() || begun_ < purchases_; }
  bool is_done() const override { return ended_ == purchases_; }

  Task next() override {
    if (steps_.empty()) return log_.begin_lock(Action::lock, begun_++);
    const auto [action, order] = steps_.front();
    steps_.pop_front();
    return log_.begin(action, order);
  }

  bool answered(const Task& task, msg::ReplyView reply, bool resent) override {
    if (reply.status() != msg::Status::ok || task.action == Action::sell) {
      ++ended_;
    } else {
      steps_.emplace_back(task.action == Action::lock ? Action::checkout : Action::sell,
                          task.order);
    }
    return log_.note(task, reply, resent);
  }

 private:
  ReplyLog& log_;
  std::uint64_t purchases_;
  Pair begun_ = 0;
  std::uint64_t ended_ = 0;
  // At most one for each request that may be in flight.
  std::deque<std::pair<Action, OrderNumber>> steps_;
};

std::uint32_t purchase_showings(const Shape& shape) {
  return a_pair_for_each_request({.pace = {.requests = purchases_in(shape)}, .seats = shape.seats});
}

std::unique_ptr<Script> purchase_script(const Shape& shape, ReplyLog& log) {
  return std::make_unique<PurchaseScript>(shape, log);
}

}  // namespace

const Workload kPurchase{.name = "purchase",
                         .pace = {1'500'000, 0, 16, 64},
                         .lock_share = 1.0 / kStepsOfPurchase,
                         .showings = purchase_showings,
                         .script = purchase_script,
                         .is_concert = true};

}  // namespace usher::bench
