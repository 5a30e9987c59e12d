#include "bench/workloads.hpp"

#include <array>
#include <string>

#include <fmt/format.h>

#include "base/random.hpp"
#include "bench/expiry.hpp"
#include "bench/launch.hpp"
#include "bench/waiting_room.hpp"

namespace usher::bench {
namespace {

// Sends nothing but locks, for the pairs that `Choose` gives.
template <class Choose>
class LockScript final : public Script {
 public:
  LockScript(ReplyLog& ledger, Choose choose) : ledger_(ledger), choose_(std::move(choose)) {}

  Task next() override { return ledger_.begin_lock(Action::lock, choose_()); }
  bool answered(const Task& task, const msg::Reply& reply, bool resent) override {
    return ledger_.note(task, reply, resent);
  }

 private:
  ReplyLog& ledger_;
  Choose choose_;
};

std::uint32_t one_showing(const Shape&) { return 1; }
std::uint32_t two_showings(const Shape&) { return 2; }

std::unique_ptr<Script> lock_free_pairs(const Shape&, ReplyLog& ledger) {
  auto choose = [pair = Pair{0}]() mutable { return pair++; };
  return std::make_unique<LockScript<decltype(choose)>>(ledger, choose);
}

std::unique_ptr<Script> lock_random_pairs(const Shape& shape, ReplyLog& ledger) {
  auto choose = [random = SeededRandom(shape.seed), pairs = shape.seats / 2]() mutable {
    return static_cast<Pair>(random.below(pairs));
  };
  return std::make_unique<LockScript<decltype(choose)>>(ledger, choose);
}

constexpr std::array kWorkloads{
    Workload{"grant", {1'000'000, 0, 16, 64}, 1, a_pair_for_each_request, lock_free_pairs},
    Workload{"single", {200'000, 0, 50, 1}, 1, a_pair_for_each_request, lock_free_pairs},
    Workload{"stampede", {1'000'000, 0, 16, 64}, 1, one_showing, lock_random_pairs},
    Workload{"launch", {3'000'000, 100'000, 16, 512}, 0.4, launch_showings, launch_script},
    Workload{"expiry", {1'000'000, 0, 16, 64}, 1, expiry_showings, nullptr, run_expiry},
    Workload{"join", {1'000'000, 0, 16, 64}, 0.01, two_showings, nullptr, run_join},
    // Its requests are only a bound: it ends when the showing has sold out.
    Workload{"queue", {100'000'000, 0, 16, 64}, 0, one_showing, nullptr, run_queue},
};

}  // namespace

std::uint32_t a_pair_for_each_request(const Shape& shape) {
  return static_cast<std::uint32_t>((shape.pace.requests - 1) / (shape.seats / 2) + 1);
}

std::span<const Workload> all_workloads() { return kWorkloads; }

Result<const Workload*> workload_named(std::string_view name) {
  std::string names;
  for (const Workload& workload : kWorkloads) {
    if (workload.name == name) return &workload;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", workload.name);
  }
  return Error{fmt::format("there is no workload '{}': choose from {}", name, names)};
}

}  // namespace usher::bench
