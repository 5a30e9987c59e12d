#include "tests/failover/failover.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "server/logging.hpp"
#include "tests/failover/buyers.hpp"
#include "tests/failover/faults.hpp"
#include "tests/failover/task_server.hpp"

namespace usher::failover {
namespace {

using namespace std::chrono_literals;

// Each start replays the history, so a longer run would cost more for each failover.
constexpr int kRoundsPerSeed = 16;
// With nothing going wrong. It allows for the timeouts that were running, and the buyers' own.
constexpr int kLeasesToRecover = 15;

class ShardRun {
 public:
  ShardRun(std::uint64_t seed, Tally& tally, bool tells_story)
      : world_(seed, tally, tells_story), cuts_off_founder_(seed % 10 == 1) {
    for (std::uint64_t left = world_.one_in(3) ? 2 : 3; left > 0; --left) {
      machines_.emplace_back(world_, fmt::format("engine-{}", machines_.size() + 1));
    }
  }

  Result<std::uint64_t> run() {
    Buyers buyers(world_);
    if (world_.one_in(2)) faults_.spoil_network();
    if (cuts_off_founder_) {
      found_through_a_partition();
    } else if (world_.one_in(4)) {
      found_on_a_single_server();
    }
    for (Machine& machine : machines_) machine.start();
    faults_.run(world_.scheduler.up_to(3s));
    for (int round = 0; round < kRoundsPerSeed && !referee_.failure(); ++round) {
      force_failover();
      if (world_.one_in(4)) expect_sales(buyers);
      // The log is trimmed only under a leader that lasts.
      if (world_.one_in(10)) faults_.run(7s);
    }
    expect_sales(buyers);
    buyers.go_home();
    expect_agreement();
    world_.tally["failovers"] += referee_.failovers();
    world_.tally["decisions"] += referee_.head();
    if (referee_.failure()) return *referee_.failure();
    return referee_.checksum();
  }

 private:
  void found_through_a_partition() {
    Machine& founder = machines_.front();
    founder.start();
    faults_.run(1min, [&] { return founder.etcd_route().writes > 0; });
    faults_.cut_off_founder(founder);
    faults_.run(world_.cluster.lease);
  }

  // As the manual says, no other engine starts until that is done.
  void found_on_a_single_server() {
    Machine& founder = machines_.front();
    founder.serve_alone(Buyers::first_sale());
    founder.start();
    if (world_.one_in(2)) faults_.strike_soon(founder, 30ms);
    faults_.run(world_.scheduler.up_to(3s));
    faults_.end_all();
    const auto is_founded = [&] {
      founder.start();
      return founder.server() != nullptr;
    };
    if (!faults_.run(kLeasesToRecover * world_.cluster.lease, is_founded)) {
      referee_.fail("with nothing going wrong, the shard is never founded");
    }
    ++world_.tally["shards founded on a single server's folder"];
  }

  void force_failover() {
    const Duration lease = world_.cluster.lease;
    while (world_.one_in(3)) faults_.disturb();
    faults_.run(world_.scheduler.up_to(300ms));
    Machine* leader = world_.machine_at(referee_.owner());
    if (leader == nullptr) leader = world_.any_of(world_.machines);
    // A moment at random would seldom be in the middle of a commit.
    if (const std::uint64_t writes = leader->etcd_route().writes; !world_.one_in(3)) {
      faults_.run(lease, [&] { return leader->etcd_route().writes != writes; });
      faults_.run(world_.scheduler.up_to(3ms));
    }
    const std::uint64_t before = referee_.failovers();
    const std::string old_owner = referee_.owner();
    faults_.strike(*leader);
    // Now and then its successor is struck as it takes over.
    const auto has_successor = [&] {
      return !referee_.owner().empty() && referee_.owner() != old_owner;
    };
    if (world_.one_in(6) && faults_.run(3 * lease, has_successor) && !referee_.failure()) {
      faults_.strike_soon(*world_.machine_at(referee_.owner()), 5ms);
    }
    faults_.run(3 * lease, [&] { return referee_.failovers() != before; });
  }

  void expect(const char* otherwise, const std::function<bool()>& is_done) {
    const auto restarts_and_looks = [&] {
      // One that was asked to stop may have taken until now.
      for (Machine& machine : machines_) machine.start();
      return is_done();
    };
    if (faults_.run(kLeasesToRecover * world_.cluster.lease, restarts_and_looks)) return;
    referee_.fail(std::string("with nothing going wrong, ") + otherwise);
  }

  void expect_sales(const Buyers& buyers) {
    faults_.end_all();
    const Time since = world_.scheduler.now();
    expect("sales do not resume", [&] { return buyers.last_sale_begun_at() >= since; });
  }

  void expect_agreement() {
    const auto has_it_all = [&](const Machine& machine) {
      return machine.server() != nullptr && machine.server()->has_just(referee_.head());
    };
    expect("an engine never catches up",
           [&] { return std::ranges::all_of(machines_, has_it_all); });
    for (Machine& machine : machines_) {
      if (!referee_.failure()) machine.server()->check_state();
    }
  }

  World world_;
  // Not left to chance, so that a test keeps its case when the code draws other numbers.
  const bool cuts_off_founder_;
  Referee& referee_ = world_.referee;
  std::deque<Machine> machines_;
  Faults faults_{world_};
};

}  // namespace

Result<std::uint64_t> run_seed(std::uint64_t seed, Tally& tally, bool tells_story) {
  if (!tells_story) server::silence_log();
  ++tally["seeds"];
  return ShardRun(seed, tally, tells_story).run();
}

}  // namespace usher::failover
