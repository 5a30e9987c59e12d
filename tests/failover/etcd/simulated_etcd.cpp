#include "tests/failover/etcd/simulated_etcd.hpp"

#include <algorithm>
#include <array>

namespace usher::failover {

using namespace std::chrono_literals;

class SimulatedEtcd::Client final : public cluster::Etcd {
 public:
  Client(SimulatedEtcd& etcd, EtcdRoute& route, Duration timeout)
      : etcd_(etcd), scheduler_(etcd.scheduler_), route_(route), timeout_(timeout) {}

  Result<cluster::Transacted> transact(const cluster::Transaction& transaction) override {
    route_.writes += std::ranges::any_of(transaction.then, is_put);
    return call(transaction,
                [](EtcdStore& store, const auto& sent, Time) { return store.transact(sent); });
  }
  Result<void> grant_lease(std::int64_t id, Duration time) override {
    return call(id, [time](EtcdStore& store, auto sent, Time now) {
      return store.grant_lease(sent, time, now);
    });
  }
  Result<bool> renew_lease(std::int64_t id) override {
    return call(id, [](EtcdStore& store, auto sent, Time now) {
      return Result<bool>(store.renew_lease(sent, now));
    });
  }
  Result<void> revoke_lease(std::int64_t id) override {
    return call(id, [](EtcdStore& store, auto sent, Time) {
      store.revoke_lease(sent);
      return Result<void>();
    });
  }
  Result<void> compact(std::int64_t revision) override {
    ++etcd_.tally_["etcd: compactions"];
    return call(revision, [](EtcdStore& store, auto sent, Time) { return store.compact(sent); });
  }
  Result<std::uint64_t> bytes_in_use() override {
    return call(
        0, [](EtcdStore& store, int, Time) { return Result<std::uint64_t>(store.bytes_in_use()); });
  }
  bool was_denied() const override { return false; }

 private:
  using Mishap = EtcdRoute::Mishap;

  bool one_in(std::uint64_t times) { return etcd_.random_.below(times) == 0; }

  std::optional<Mishap> next_mishap() {
    static constexpr std::array<const char*, EtcdRoute::kMishaps> kNames{
        "etcd: lost requests",     "etcd: lost replies", "etcd: late requests",
        "etcd: repeated requests", "etcd: slow replies", "etcd: broken connections"};
    if (member_ == etcd_.silent_member_) return Mishap::lost_request;
    if (route_.rarity == 0 || !one_in(route_.rarity)) return std::nullopt;
    const Mishap mishap = route_.mishap.value_or(Mishap(etcd_.random_.below(kNames.size())));
    ++etcd_.tally_[kNames.at(static_cast<std::size_t>(mishap))];
    return mishap;
  }

  // As the real client does, it tries each member once.
  template <class Request, class Apply>
  auto call(const Request& request, Apply apply)
      -> std::invoke_result_t<Apply, EtcdStore&, Request, Time> {
    const auto apply_later = [&](Time delay) {
      etcd_.run_later(delay, [&etcd = etcd_, request, apply] {
        std::ignore = apply(etcd.store_, request, etcd.scheduler_.now());
      });
    };
    for (int tries = 0; tries < kMembers; ++tries, member_ = (member_ + 1) % kMembers) {
      scheduler_.sleep(scheduler_.up_to(1ms));
      const std::optional<Mishap> mishap = next_mishap();
      const bool fails_at_once = mishap == Mishap::broken_connection || !etcd_.has_majority_;
      if (fails_at_once && one_in(2)) continue;
      if (mishap == Mishap::lost_request || mishap == Mishap::late_request ||
          !etcd_.has_majority_) {
        if (mishap != Mishap::lost_request) apply_later(timeout_ + scheduler_.up_to(6 * timeout_));
        scheduler_.sleep(timeout_);
        continue;
      }
      auto answer = apply(etcd_.store_, request, scheduler_.now());
      if (mishap == Mishap::repeated_request) apply_later(scheduler_.up_to(6 * timeout_));
      if (mishap == Mishap::broken_connection) continue;
      if (mishap == Mishap::lost_reply) {
        scheduler_.sleep(timeout_);
        continue;
      }
      scheduler_.sleep(scheduler_.up_to(mishap == Mishap::slow_reply ? timeout_ : 1ms));
      return answer;
    }
    return Error{"etcd: no member answered"};
  }

  SimulatedEtcd& etcd_;
  Scheduler& scheduler_;
  EtcdRoute& route_;
  const Duration timeout_;
  int member_ = 0;
};

SimulatedEtcd::SimulatedEtcd(Scheduler& scheduler, Random& random, Tally& tally,
                             std::uint64_t quota_bytes)
    : scheduler_(scheduler), random_(random), tally_(tally), store_(quota_bytes) {}

std::unique_ptr<cluster::Etcd> SimulatedEtcd::connect(EtcdRoute& route, Duration timeout) {
  return std::make_unique<Client>(*this, route, timeout);
}

void SimulatedEtcd::regain_majority(bool by_election) {
  if (!std::exchange(has_majority_, true) && by_election) store_.renew_all_leases(scheduler_.now());
}

void SimulatedEtcd::run_later(Time delay, std::function<void()> call) {
  late_calls_.emplace(scheduler_.now() + delay, std::move(call));
  task_.ring();
}

void SimulatedEtcd::keep_time() {
  // etcd looks for ended leases this often.
  constexpr Time kTick = 500ms;
  while (true) {
    const Time now = scheduler_.now();
    Time wait = kTick;
    if (has_majority_) {
      store_.end_overdue_leases(now);
      while (!late_calls_.empty() && late_calls_.begin()->first <= now) {
        late_calls_.extract(late_calls_.begin()).mapped()();
      }
      if (!late_calls_.empty()) wait = std::min(wait, late_calls_.begin()->first - now);
    }
    scheduler_.wait(wait);
  }
}

}  // namespace usher::failover
