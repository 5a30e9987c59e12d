#include "tests/failover/world.hpp"

#include <algorithm>

#include "tests/failover/machine.hpp"

namespace usher::failover {

World::World(std::uint64_t seed, Tally& counts, bool tells_story)
    : random(seed),
      tally(counts),
      referee(scheduler, etcd.store(), {cluster.etcd.prefix, cluster.shard}, tally, tells_story) {
  const auto power_of_two = [&](int most) { return std::size_t{1} << random.below(most + 1); };
  // The shortest that etcd grants costs the least to wait out.
  if (!one_in(4)) cluster.lease = std::chrono::seconds(1);
  if (one_in(2)) cluster.part_bytes = 64 * power_of_two(2);

  server.pipeline = {.request_slots = 4 * power_of_two(2),
                     .batch_slots = 2 * power_of_two(2),
                     .snapshot_orders = 2,
                     .folder_reads = 2,
                     .folder_read_bytes = 1024 * power_of_two(4),
                     .waiters = 2,
                     .batch_requests = power_of_two(3)};
  server.snapshots.journal_bytes = one_in(4) ? 0 : 4096 * power_of_two(2);
  server.snapshots.retry_after = std::chrono::seconds(1);
  server.store = {.block_bytes = persistence::kSectorBytes,
                  .frame_bytes = static_cast<std::uint32_t>(512 * power_of_two(3)),
                  .segment_bytes = 8192 * power_of_two(2),
                  .fill_bytes_per_second = 0,
                  .min_free_bytes = 0};
  snapshots = {.bytes_per_second = 0,
               .min_free_bytes = 0,
               .history = one_in(2) ? Duration(0) : std::chrono::days(1)};
}

Machine* World::machine_at(const std::string& address) const {
  const auto found = std::ranges::find(machines, address, &Machine::address);
  return found == machines.end() ? nullptr : *found;
}

}  // namespace usher::failover
