// What the stages of a server share with whatever keeps it in a shard. A single server has none.
// It outlives the server, and any thread may use its atomic and guarded members.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <string>

#include "base/bytes.hpp"
#include "base/sequence.hpp"
#include "engine/directory.hpp"
#include "gateway/proxy.hpp"

namespace usher::server {

// It waits for the network, so a server calls it only in its directory stage.
class ShardDirectory : public engine::Directory {
 public:
  virtual engine::Checked<msg::ShardMap> place_venue(const msg::PlaceVenue& request) = 0;
};

// A value that any thread may read or replace.
template <class T>
class Guarded {
 public:
  T get() const {
    return use([](const T& value) { return value; });
  }
  void set(T fresh) {
    use([&](T& value) { value = std::move(fresh); });
  }
  auto use(auto&& work) const {
    const std::lock_guard lock(mutex_);
    return work(value_);
  }

 private:
  mutable std::mutex mutex_;
  mutable T value_{};
};

// Whole decisions that the shard has committed.
struct CommittedRun {
  Sequence first = 0;
  Sequence last = 0;
  Bytes records;
};

struct Replica {
  // Why etcd keeps the shard from selling, or empty text.
  std::string etcd_trouble() const {
    if (!has_quorum) return "shard " + shard + " cannot reach a majority of etcd";
    return is_out_of_space ? out_of_space_message() : "";
  }
  std::string out_of_space_message() const {
    return "shard " + shard +
           " cannot sell, because etcd is out of space (its alarm NOSPACE): make room there, and "
           "run `etcdctl alarm disarm`";
  }

  const std::string shard;
  ShardDirectory& directory;
  // Routes for the clients that ask for it, if set before the server starts.
  gateway::Proxy* proxy = nullptr;

  // The engine decides. Otherwise it replays the inbox, and refuses requests.
  std::atomic<bool> leads = false;
  // What the engine has decided may never be committed. No reply leaves any more, and the server
  // must be thrown away.
  std::atomic<bool> deposed = false;
  std::atomic<bool> has_quorum = true;
  // etcd has refused a write for want of space, and taken none since.
  std::atomic<bool> is_out_of_space = false;
  // Set to the limit while the shared log is too full for new orders.
  std::atomic<std::uint64_t> log_full_at_bytes = 0;

  // The leader's steady time less this machine's boot clock, once it has been heard. Moves of its
  // engine time come with the log alone, so that no standby has the one without the other.
  static constexpr Duration kUnheard = Duration::min();
  std::atomic<Duration> time_offset = kUnheard;

  Guarded<std::deque<CommittedRun>> inbox;
  Guarded<std::string> leader;
  Guarded<msg::ShardMap> map;
};

}  // namespace usher::server
