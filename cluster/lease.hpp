#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "base/clock.hpp"
#include "cluster/etcd/etcd.hpp"
#include "cluster/keys.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::cluster {

// Renews a leader's lease, and tells the standbys its time, on a thread of its own.
class LeaseKeeper {
 public:
  struct Terms {
    std::int64_t lease = 0;
    std::string owner;
    Duration renew_every{};
    Duration patience{};
    // Why the lease should be let go, or empty text.
    std::function<std::string()> unfit;
    // Called once, from the thread, when it gives up.
    std::function<void(const std::string& why)> on_lost;
  };

  // The replica and the clock must outlive it.
  LeaseKeeper(Etcd etcd, Keys keys, Terms terms, const server::Replica& replica,
              const Clock& clock);
  ~LeaseKeeper();

 private:
  void run();
  void tell_time();

  Etcd etcd_;
  const Keys keys_;
  const Terms terms_;
  const server::Replica& replica_;
  const Clock& clock_;
  std::mutex mutex_;
  std::condition_variable woken_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace usher::cluster
