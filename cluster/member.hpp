#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "cluster/host.hpp"
#include "cluster/settings.hpp"
#include "cluster/shard_folder.hpp"
#include "cluster/shard_log.hpp"
#include "server/server.hpp"

namespace usher::cluster {

// What lasts for as long as the process, through every reload of its state.
struct Node {
  const ClusterSettings& settings;
  Host& host;
  const Keys keys;
  ShardFolder& folder;
  server::Replica& replica;

  Clock& clock = host.clock();
  std::unique_ptr<Etcd> etcd = connect();
  std::string address;
  // Known once etcd has answered.
  ShardIdentity identity;
  // A lease that may be this engine's, or 0. It is revoked before another is taken.
  std::int64_t lease = 0;
  // When etcd last answered, by the boot clock.
  std::chrono::nanoseconds heard_at = clock.boot();
  bool is_failure_logged = false;
  bool may_compact = false;

  std::unique_ptr<Etcd> connect() const { return host.connect_to_etcd(settings.lease / 3); }
  // Notes how a call went, and says so when that changes.
  void note(const Error* failure);
  // The same for etcd's space. Any thread may call it.
  void note_space(bool is_out) const;
  // Fails until etcd has once let this user compact.
  Result<void> check_rights();
};

// Drives one server through its life in the shard: standby, then perhaps leader, then deposed. Only
// the main thread calls it.
class Member {
 public:
  struct Step {
    enum class Next : std::uint8_t { go_on, reload, copy_from_leader };
    Next next = Next::go_on;
    Duration wait{0};
  };

  // The server, which has the log, must outlive it.
  Member(Node& node, server::Server& server, SharedLog& log);

  // It may block for a few calls to etcd. An error is final.
  Result<Step> step();

  // Stops deciding, commits what was decided, and lets a standby have the shard.
  void hand_over();

 private:
  Result<Step> follow();
  Step catch_up_from(const std::string& leader);
  void feed(std::deque<server::CommittedRun> runs);
  void hear_time(std::string_view time);
  Result<void> claim(Sequence head);
  bool leads() const { return lease_keeper_ != nullptr; }
  // One turn of a thread of its own: renews the lease and tells the standbys the time, or else
  // deposes.
  std::optional<Duration> keep_lease(std::int64_t lease);
  Result<void> revoke();
  Result<void> share_progress();
  Result<void> trim();

  Node& node_;
  server::Server& server_;
  SharedLog& log_;
  LogReader reader_;
  Trimmer trimmer_;
  std::optional<Peer> peer_;
  std::string peer_problem_;
  bool is_trim_denied_ = false;

  std::string last_time_;
  std::optional<std::chrono::nanoseconds> time_read_at_;
  std::optional<Sequence> shared_progress_;
  std::chrono::nanoseconds share_due_{0};
  std::chrono::nanoseconds trim_due_{0};

  // All are set while it leads. The two in the middle belong to the keeper's thread.
  std::string owner_;
  std::unique_ptr<Etcd> lease_etcd_;
  std::chrono::nanoseconds renewed_at_{0};
  std::unique_ptr<Routine> lease_keeper_;
};

}  // namespace usher::cluster
