#include "client/cpp/plan.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "client/cpp/seat_names.hpp"

namespace usher::client {

Plan::Plan(msg::Plan whole) : layout_(std::move(whole)) {
  indexes_.reserve(layout_.seats.size());
  std::uint32_t index = 0;
  for (const msg::Seat& seat : layout_.seats) indexes_.emplace(seat.id, index++);
}

Plan::~Plan() = default;

Result<std::vector<std::uint32_t>, Failure> Plan::indexes(std::span<const std::string> ids) const {
  std::vector<std::uint32_t> seats;
  std::unordered_set<std::uint32_t> seen;
  for (const std::string& name : ids) {
    USHER_TRY_LET(found, find(name));
    for (const std::uint32_t seat : found) {
      if (!seen.insert(seat).second) {
        return Failure::refused(msg::Status::repeated_seat,
                                {.message = fmt::format("seat {} is named twice", id(seat)),
                                 .plan_id = layout_.plan_id,
                                 .seats = {seat}});
      }
      seats.push_back(seat);
    }
  }
  return seats;
}

Result<std::vector<std::uint32_t>, Failure> Plan::find(const std::string& typed) const {
  if (const auto exact = indexes_.find(typed); exact != indexes_.end()) {
    return std::vector{exact->second};
  }
  std::call_once(names_made_, [this] { names_ = std::make_unique<const SeatNames>(layout_); });
  return names_->find(typed);
}

std::string Plan::id(std::uint32_t index) const {
  return index < layout_.seats.size() ? layout_.seats[index].id : fmt::format("#{}", index);
}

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
