#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "base/uuid.hpp"
#include "client/cpp/plan.hpp"

namespace usher::client {

// The plans that were used last. Thread-safe.
class PlanCache {
 public:
  using Found = Result<std::shared_ptr<const Plan>, Failure>;

  // Calls `fetch` if the plan is not here. Fetches of one plan take turns, so that a crowd of
  // threads does not load a stadium once each; no other plan waits for them.
  Found get(const Uuid& store, std::uint32_t plan_id, const std::function<Found()>& fetch);

 private:
  static constexpr std::size_t kMostPlans = 64;
  using Key = std::pair<Uuid, std::uint32_t>;
  struct Entry {
    std::shared_ptr<const Plan> plan;
    std::uint64_t last_use = 0;
  };

  std::shared_ptr<const Plan> find(const Key& key);
  std::shared_ptr<std::mutex> fetching_mutex(const Key& key);

  std::mutex mutex_;
  std::map<Key, Entry> plans_;
  std::map<Key, std::weak_ptr<std::mutex>> fetching_;
  std::uint64_t uses_ = 0;
};

}  // namespace usher::client
