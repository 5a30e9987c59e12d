// Counts a gateway's connections, in all and by address. Thread-safe.
#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>

#include "web/auth/ip.hpp"

namespace usher::web {

class OpenConnections {
 public:
  struct Release {
    void operator()(OpenConnections* counts) const { counts->remove(subscriber); }
    Ip subscriber;
  };
  // A connection counts until its place is destroyed, which must be before the counts are.
  using Place = std::unique_ptr<OpenConnections, Release>;

  explicit OpenConnections(std::size_t most) : most_(most) {}

  // Null if the address has that many already. The limit for all is left to the caller, who may
  // make room.
  Place add(const Ip& ip, std::size_t most_from_there) {
    const Ip subscriber = subscriber_of(ip);
    const std::scoped_lock lock(mutex_);
    std::size_t& from_there = by_subscriber_[subscriber];
    if (from_there >= most_from_there) return nullptr;
    ++from_there;
    ++total_;
    return Place(this, {subscriber});
  }

  // As they fill up, in this order. The gap between the first two keeps a watcher who was sent away
  // from coming back in another's place.
  bool refuses_watchers() const { return total_ > most_ - most_ / 4; }
  bool drops_watchers() const { return total_ > most_ - most_ / 8; }
  bool closes_after_browsing() const { return total_ > most_ - most_ / 16; }
  bool is_over_limit() const { return total_ > most_; }

 private:
  void remove(const Ip& subscriber) {
    const std::scoped_lock lock(mutex_);
    const auto found = by_subscriber_.find(subscriber);
    if (--found->second == 0) by_subscriber_.erase(found);
    --total_;
  }

  std::size_t most_;
  std::mutex mutex_;
  std::map<Ip, std::size_t> by_subscriber_;
  std::atomic<std::size_t> total_ = 0;
};

}  // namespace usher::web
