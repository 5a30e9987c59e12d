#pragma once

#include <functional>
#include <map>

#include "tests/failover/machine.hpp"

namespace usher::failover {

// Does harm, and undoes each in its time. Call it outside any task.
class Faults {
 public:
  explicit Faults(World& world) : world_(world) {}

  // One that may well cost a leader the shard.
  void strike(Machine& machine);
  // The same a moment from now, for that machine or the leader.
  void strike_soon(Machine& machine, Time within);
  // The write that the machine has just begun is carried out, and it hears no more from etcd.
  void cut_off_founder(Machine& machine);
  // One that makes life harder for all.
  void disturb();
  // Every machine's calls to etcd have mishaps for a while.
  void spoil_network();

  // As Scheduler::run(), while faults end and machines start again. A broken law ends it too.
  bool run(Time longest, const std::function<bool()>& is_done = nullptr);
  void end_all();

 private:
  void note(const char* what, const Machine* machine = nullptr);
  Time some_leases(int most) { return world_.scheduler.up_to(most * world_.cluster.lease); }
  void after(Time time, std::function<void()> ending);
  void start_later(Machine& machine);
  void spoil_route(Machine& machine, std::uint64_t rarity, std::optional<EtcdRoute::Mishap> mishap);
  void fill_etcd();

  World& world_;
  std::multimap<Time, std::function<void()>> endings_;
  bool is_ending_all_ = false;
};

}  // namespace usher::failover
