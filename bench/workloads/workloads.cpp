#include "bench/workloads/workloads.hpp"

#include "base/random.hpp"

namespace usher::bench {
namespace {

std::unique_ptr<Script> lock_free_pairs(const Shape&, ReplyLog& log) {
  auto choose = [&log, pair = Pair{0}]() mutable { return log.begin_lock(Action::lock, pair++); };
  return std::make_unique<LockScript<decltype(choose)>>(log, choose);
}

std::unique_ptr<Script> lock_random_pairs(const Shape& shape, ReplyLog& log) {
  auto choose = [&log, random = SeededRandom(shape.seed), pairs = shape.seats / 2]() mutable {
    return log.begin_lock(Action::lock, static_cast<Pair>(random.below(pairs)));
  };
  return std::make_unique<LockScript<decltype(choose)>>(log, choose);
}

}  // namespace

const Workload kGrant{"grant", {1'000'000, 0, 16, 64}, 1, a_pair_for_each_request, lock_free_pairs};
const Workload kSingle{"single", {200'000, 0, 50, 1}, 1, a_pair_for_each_request, lock_free_pairs};
const Workload kStampede{
    "stampede", {1'000'000, 0, 16, 64}, 1, [](const Shape&) { return 1U; }, lock_random_pairs};
const Workload kConcert{.name = "concert",
                        .pace = {1'000'000, 0, 16, 64},
                        .lock_share = 1,
                        .showings = a_pair_for_each_request,
                        .script = lock_free_pairs,
                        .is_concert = true};

std::uint32_t a_pair_for_each_request(const Shape& shape) {
  return static_cast<std::uint32_t>((shape.pace.requests - 1) / (shape.seats / 2) + 1);
}

Result<const Workload*> workload_named(std::string_view name) {
  std::string names;
  for (const auto* workload : {&kGrant, &kSingle, &kStampede, &kConcert, &kPurchase, &kLaunch,
                               &kExpiry, &kJoin, &kQueue, &kCrowd}) {
    if (workload->name == name) return workload;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", workload->name);
  }
  return Error{fmt::format("there is no workload '{}': choose from {}", name, names)};
}

}  // namespace usher::bench
