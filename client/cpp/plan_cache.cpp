#include "client/cpp/plan_cache.hpp"

#include <algorithm>

namespace usher::client {

PlanCache::Found PlanCache::get(const Uuid& store, std::uint32_t plan_id,
                                const std::function<Found()>& fetch) {
  const Key key(store, plan_id);
  if (auto plan = find(key)) return plan;
  const std::shared_ptr<std::mutex> fetching = fetching_mutex(key);
  const std::scoped_lock turn(*fetching);
  if (auto plan = find(key)) return plan;
  Found fetched = fetch();
  USHER_TRY(fetched);

  const std::scoped_lock lock(mutex_);
  if (plans_.size() == kMostPlans) {
    plans_.erase(
        std::ranges::min_element(plans_, {}, [](const auto& one) { return one.second.last_use; }));
  }
  plans_[key] = {*fetched, ++uses_};
  return fetched;
}

std::shared_ptr<const Plan> PlanCache::find(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = plans_.find(key);
  if (found == plans_.end()) return nullptr;
  found->second.last_use = ++uses_;
  return found->second.plan;
}

std::shared_ptr<std::mutex> PlanCache::fetching_mutex(const Key& key) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(fetching_, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<std::mutex> shared = fetching_[key].lock();
  if (!shared) fetching_[key] = shared = std::make_shared<std::mutex>();
  return shared;
}

}  // namespace usher::client
