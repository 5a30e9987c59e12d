// The map of shards, venues and showings in etcd.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/clock.hpp"
#include "cluster/etcd/etcd.hpp"
#include "cluster/keys.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::cluster {

// From what get_all(keys.map()) found.
msg::ShardMap shard_map_of(const Keys& keys, const std::vector<StoredKey>& found);

// Every answer is read from etcd afresh. The directory stage uses it once a server runs, and the
// clock must outlive it.
class EtcdDirectory final : public server::ShardDirectory {
 public:
  EtcdDirectory(std::unique_ptr<Etcd> etcd, Keys keys, const Clock& clock)
      : etcd_(std::move(etcd)), keys_(std::move(keys)), clock_(clock) {}

  engine::Checked<void> claim(std::string_view venue,
                              std::span<const engine::Name> showings) override;
  engine::Checked<std::vector<std::string>> claim_names(
      engine::NameKind kind, std::span<const std::string> names) override;
  engine::Checked<void> check_nowhere_else(std::uint32_t shards_asked) override;
  engine::Checked<msg::ShardMap> place_venue(const msg::PlaceVenue& request) override;

 private:
  engine::Checked<Transacted> ask(const Transaction& transaction);

  const std::unique_ptr<Etcd> etcd_;
  const Keys keys_;
  const Clock& clock_;
  std::chrono::nanoseconds resting_until_{0};
  std::string failure_;
};

}  // namespace usher::cluster
