#pragma once

#include <chrono>
#include <deque>
#include <utility>

#include "cluster/etcd/etcd.hpp"
#include "cluster/keys.hpp"

namespace usher::cluster {

// The leader's chore of keeping etcd small.
class Trimmer {
 public:
  explicit Trimmer(Keys keys) : keys_(std::move(keys)) {}

  // Call it about once a second, with the boot clock.
  Result<void> step(Etcd& etcd, const std::string& owner, Sequence durable,
                    std::chrono::nanoseconds now);

 private:
  // The last decision that was durable five seconds ago.
  Sequence old_enough(Sequence durable, std::chrono::nanoseconds now);

  Keys keys_;
  std::deque<std::pair<std::chrono::nanoseconds, Sequence>> recent_;
  Sequence aged_ = 0;
  Sequence trimmed_ = 0;
  std::chrono::nanoseconds compacted_at_{0};
};

}  // namespace usher::cluster
