#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "tests/failover/etcd/etcd_store.hpp"
#include "tests/simulation/simulation.hpp"

namespace usher::failover {

using simulation::Tally;

// The network between one machine and etcd.
struct EtcdRoute {
  // What can befall one try of a call.
  enum class Mishap : std::uint8_t {
    lost_request,
    lost_reply,
    // It is carried out after its caller has given up.
    late_request,
    // It is carried out, and again later.
    repeated_request,
    slow_reply,
    // The connection breaks, just before or just after.
    broken_connection,
  };
  static constexpr int kMishaps = 6;

  // One try in so many has a mishap; none if 0.
  std::uint64_t rarity = 0;
  // Any, unless given.
  std::optional<Mishap> mishap;
  // How many transactions that put a key the machine has begun.
  std::uint64_t writes = 0;
};

// Three members around one store, and their clients. It must outlive those.
class SimulatedEtcd {
 public:
  static constexpr int kMembers = 3;

  SimulatedEtcd(Scheduler& scheduler, Random& random, Tally& tally, std::uint64_t quota_bytes);

  // The route must outlive the client.
  std::unique_ptr<cluster::Etcd> connect(EtcdRoute& route, Duration timeout);
  EtcdStore& store() { return store_; }

  // It takes calls, and answers none. -1 is no member.
  void silence_member(int member) { silent_member_ = member; }
  // Without a majority no lease ends. Some calls fail at once, and others are carried out when
  // it is back. After an election every lease starts afresh.
  void lose_majority() { has_majority_ = false; }
  void regain_majority(bool by_election);

 private:
  class Client;

  void run_later(Time delay, std::function<void()> call);
  void keep_time();

  Scheduler& scheduler_;
  Random& random_;
  Tally& tally_;
  EtcdStore store_;
  std::multimap<Time, std::function<void()>> late_calls_;
  int silent_member_ = -1;
  bool has_majority_ = true;
  const TaskGroup group_;
  Task task_{scheduler_, group_, [this] { keep_time(); }};
};

}  // namespace usher::failover
