#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.hpp"
#include "base/uuid.hpp"
#include "client/cpp/failure.hpp"

namespace usher::client {

class SeatNames;

// A whole plan, which translates between seat ids and the indexes of the wire. Immutable.
class Plan {
 public:
  explicit Plan(msg::Plan whole);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  const msg::Plan& layout() const { return layout_; }

  // Each is an id, or else a seat as people type it, a range or a list, as docs/reference/plans.md
  // describes. Refuses an unknown_seat or a repeated_seat.
  Result<std::vector<std::uint32_t>, Failure> indexes(std::span<const std::string> ids) const;
  // An index outside the plan becomes "#INDEX".
  std::string id(std::uint32_t index) const;

 private:
  static constexpr std::uint32_t kNoSeat = UINT32_MAX;

  // The slot that has the seat with this id, or else the empty one where it would go.
  std::size_t slot_of(std::string_view id) const;

  msg::Plan layout_;
  // Seats' indexes by the hash of their ids, at most half full. At four bytes a slot, a stadium's
  // stay in the processor's cache, which the nodes of a map would not.
  std::vector<std::uint32_t> slots_;
  // Made when a name is first not an id.
  mutable std::once_flag names_made_;
  mutable std::unique_ptr<const SeatNames> names_;
};

// The plans that were used last. Thread-safe.
class PlanCache {
 public:
  using Found = Result<std::shared_ptr<const Plan>, Failure>;

  // Calls `fetch` if the plan is not here. Fetches of one plan take turns, so that many
  // threads do not load a stadium once each; no other plan waits for them.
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
