#pragma once

#include <vector>

#include "cluster/settings.hpp"
#include "server/settings.hpp"
#include "tests/failover/referee.hpp"

namespace usher::failover {

class Machine;

// What all the parts of one run share.
struct World {
  // The seed also picks the sizes and limits, which are often tiny.
  World(std::uint64_t seed, Tally& counts, bool tells_story);

  bool one_in(std::uint64_t times) { return random.below(times) == 0; }
  auto& any_of(auto& choices) { return choices[random.below(std::size(choices))]; }
  // Null if there is none.
  Machine* machine_at(const std::string& address) const;

  SeededRandom random;
  Tally& tally;
  cluster::ClusterSettings cluster{.shard = "east"};
  server::ServerSettings server;
  persistence::SnapshotOptions snapshots;

  Scheduler scheduler{random};
  SimulatedEtcd etcd{scheduler, random, tally, cluster.quota_bytes};
  Referee referee;
  std::vector<Machine*> machines;
};

}  // namespace usher::failover
