#include "server/pressure.hpp"

#include <algorithm>

namespace usher::server {

void Pressure::describe(std::size_t waiting, std::uint64_t orders, engine::Context& context) {
  const auto at_capacity = [&](std::string_view why, std::string_view limit, std::uint64_t bytes) {
    context.at_capacity = why;
    context.capacity_limit = limit;
    context.capacity_allowed = bytes;
  };
  const MemoryLevel memory = pipeline_.memory;
  context.overloaded = is_overloaded(waiting, context.now);
  context.memory_short = is_memory_short(memory, orders);
  if (is_memory_full(memory, orders)) {
    at_capacity("the server has reached its memory limit", "memory", pipeline_.memory_limit_bytes);
  }
  if (pipeline_.disk_low) {
    at_capacity("the server's disk is nearly full", "free_disk", pipeline_.min_free_disk_bytes);
  }
  if (const std::uint64_t limit = replica_ ? replica_->log_full_at_bytes.load() : 0; limit != 0) {
    at_capacity("the shard's log in etcd is nearly full", "etcd_quota", limit);
  }
}

// A ring that is full for a moment is a burst, and clears by itself.
bool Pressure::is_overloaded(std::size_t waiting, Instant now) {
  if (waiting * 4 < pipeline_.limits.request_slots * 3) {
    crowded_since_.reset();
    return false;
  }
  if (!crowded_since_) crowded_since_ = now;
  return now - *crowded_since_ >= pipeline_.limits.burst_time;
}

// Resident memory need not fall when orders go, and a server that has emptied since a launch must
// again keep expired orders long enough for their late payments.
bool Pressure::is_memory_short(MemoryLevel memory, std::uint64_t orders) {
  if (memory == MemoryLevel::ample) {
    orders_when_low_.reset();
    return false;
  }
  if (!orders_when_low_) orders_when_low_ = orders;
  return memory == MemoryLevel::overfull || orders >= *orders_when_low_ / 2;
}

bool Pressure::is_memory_full(MemoryLevel memory, std::uint64_t orders) {
  if (!was_full_) room_for_orders_ = std::max(room_for_orders_, orders);
  was_full_ = memory >= MemoryLevel::full;
  // Forgotten orders leave room for new ones but need not lower resident memory. Going by that
  // alone, a server that was once full would stay so until restarted.
  return was_full_ && (memory == MemoryLevel::overfull || orders >= room_for_orders_);
}

}  // namespace usher::server
