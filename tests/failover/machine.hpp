#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cluster/host.hpp"
#include "tests/failover/slow_disk.hpp"
#include "tests/failover/world.hpp"

namespace usher::failover {

class TaskServer;

// A clock that runs fast or slow, and whose waits are as far off.
class DriftingClock final : public Clock {
 public:
  DriftingClock(Scheduler& scheduler, Time booted_before, int parts_per_thousand)
      : scheduler_(scheduler), booted_before_(booted_before), rate_(1000 + parts_per_thousand) {}

  Instant wall() const override;
  std::chrono::nanoseconds boot() const override { return booted_before_ + elapsed(); }
  void sleep_for(std::chrono::nanoseconds pause) override;

  // Until then, or until the calling task is rung.
  void wait(std::chrono::nanoseconds longest) { scheduler_.wait(longest * 1000 / rate_); }
  void set_wall_error(Duration error) { wall_error_ = error; }

 private:
  Time elapsed() const { return scheduler_.now() * rate_ / 1000; }

  Scheduler& scheduler_;
  const Time booted_before_;
  const std::int64_t rate_;
  Duration wall_error_{0};
};

// Runs the real process of a shard's engine, with tasks for its threads. Call the methods that do
// something to it outside any task.
class Machine final : public cluster::Host {
 public:
  Machine(World& world, const std::string& name);
  ~Machine() override { world_.scheduler.kill(group_); }

  const std::string& address() const { return settings_.advertise; }
  bool is_running() const { return main_ && !main_->has_ended(); }
  // Null while none takes connections.
  TaskServer* server() const { return server_; }

  // Before the first start: fills its folder as a single server would.
  void serve_alone(const std::vector<msg::Operation>& requests);
  // Does nothing to one that runs.
  void start();
  void kill();
  void cut_power();
  // As SIGTERM does.
  void ask_to_stop();
  void pause_until(Time time) { group_.paused_until = time; }
  // Unless the shard could not do without what is on it.
  bool try_replacing_disk();
  void cut_off_peers(bool is_cut) { is_cut_from_peers_ = is_cut; }

  SlowDisk& disk() { return *disk_; }
  EtcdRoute& etcd_route() { return etcd_route_; }
  DriftingClock& clock() override { return clock_; }

 private:
  friend class TaskServer;
  class TaskRoutine;

  void run();

  Random& random() override { return world_.random; }
  std::unique_ptr<cluster::Etcd> connect_to_etcd(Duration timeout) override;
  Result<cluster::Peer, client::Failure> connect_to_peer(
      const std::string& address, const cluster::ShardIdentity& identity) override;
  Result<std::unique_ptr<server::Server>> start_server(const server::ServerSettings& settings,
                                                       persistence::Store store,
                                                       server::Replica& replica) override;
  std::unique_ptr<cluster::Routine> repeat(Duration first_pause, Turn turn) override;
  int wait_for_signal(Duration wait) override;

  World& world_;
  cluster::ClusterSettings settings_;
  DriftingClock clock_;
  std::optional<SlowDisk> disk_;
  std::size_t folder_;
  EtcdRoute etcd_route_;
  bool is_cut_from_peers_ = false;
  int signal_ = 0;
  TaskServer* server_ = nullptr;
  TaskGroup group_;
  std::optional<Task> main_;
};

}  // namespace usher::failover
