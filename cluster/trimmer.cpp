#include "cluster/trimmer.hpp"

#include <algorithm>
#include <functional>

#include "cluster/shard_map.hpp"

namespace usher::cluster {

// So that a third engine, a little behind the other two, need not turn to a peer.
Sequence Trimmer::old_enough(Sequence durable, std::chrono::nanoseconds now) {
  recent_.emplace_back(now, durable);
  for (; now - recent_.front().first >= std::chrono::seconds(5); recent_.pop_front()) {
    aged_ = recent_.front().second;
  }
  return aged_;
}

Result<void> Trimmer::step(Etcd& etcd, const std::string& owner, Sequence durable,
                           std::chrono::nanoseconds now) {
  constexpr std::size_t kEnginesListed = 16;
  const auto listed = etcd.transact({.then = {get_all(keys_.engines())}});
  USHER_TRY(listed);
  std::vector<std::pair<Sequence, std::string>> engines;
  for (const StoredKey& engine : listed->found[0]) {
    engines.emplace_back(number_in(engine.value), engine.key);
  }
  std::ranges::sort(engines, std::greater());
  const Sequence floor =
      std::min(old_enough(durable, now), engines.size() < 2 ? 0 : engines[1].first);

  // Each word of the leader's time leaves a revision behind, so an idle shard compacts too.
  if (floor > trimmed_ || now - compacted_at_ >= std::chrono::minutes(1)) {
    Transaction trim{.expect = {{keys_.owner(), owner}},
                     .then = {KeyStep::erase(keys_.log(), keys_.entry(floor + 1))}};
    // Folders that were thrown away leave their keys behind.
    if (engines.size() > kEnginesListed) trim.then.push_back(KeyStep::erase(engines.back().second));
    const auto done = etcd.transact(trim);
    USHER_TRY(done);
    USHER_TRY(etcd.compact(done->revision));
    trimmed_ = floor;
    compacted_at_ = now;
  }
  return {};
}

}  // namespace usher::cluster
