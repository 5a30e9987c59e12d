#include "client/cpp/plan.hpp"

#include <algorithm>
#include <bit>

#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/format.h>

#include "client/cpp/seat_names.hpp"

namespace usher::client {

Plan::Plan(msg::Plan whole)
    : layout_(std::move(whole)), slots_(std::bit_ceil(2 * layout_.seats.size() + 1), kNoSeat) {
  for (std::uint32_t index = 0; index < layout_.seats.size(); ++index) {
    std::uint32_t& slot = slots_[slot_of(layout_.seats[index].id)];
    slot = std::min(slot, index);
  }
}

Plan::~Plan() = default;

std::size_t Plan::slot_of(std::string_view id) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = std::hash<std::string_view>()(id) & mask;
  while (slots_[at] != kNoSeat && layout_.seats[slots_[at]].id != id) at = (at + 1) & mask;
  return at;
}

Result<std::vector<std::uint32_t>, Failure> Plan::indexes(std::span<const std::string> ids) const {
  std::vector<std::uint32_t> seats;
  seats.reserve(ids.size());
  boost::unordered_flat_set<std::uint32_t> seen;
  const auto add = [&](std::uint32_t seat) -> Result<void, Failure> {
    seats.push_back(seat);
    if (seen.insert(seat).second) return {};
    return Failure::refused(msg::Status::repeated_seat,
                            {.message = fmt::format("seat {} is named twice", id(seat)),
                             .plan_id = layout_.plan_id,
                             .seats = {seat}});
  };
  for (const std::string& name : ids) {
    if (const std::uint32_t exact = slots_[slot_of(name)]; exact != kNoSeat) {
      USHER_TRY(add(exact));
      continue;
    }
    std::call_once(names_made_, [this] { names_ = std::make_unique<const SeatNames>(layout_); });
    USHER_TRY_LET(found, names_->find(name));
    for (const std::uint32_t seat : found) USHER_TRY(add(seat));
  }
  return seats;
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
