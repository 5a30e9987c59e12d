#include "server/pipeline/pressure.hpp"

#include <algorithm>

namespace usher::server {
namespace {

// What the limit leaves for the state.
std::uint64_t room_within(std::uint64_t limit) {
  return limit - std::min(limit, kFixedMemoryBytes);
}

}  // namespace

MemoryLevel memory_level(const Pipeline& pipeline, std::uint64_t promised) {
  const std::uint64_t limit = pipeline.memory_limit_bytes;
  const std::uint64_t resident = pipeline.resident_bytes;
  if (limit == 0 || (promised < limit - room_within(limit) / 5 && resident < limit))
    return MemoryLevel::ample;
  if (promised < limit && resident < limit + limit / 10) return MemoryLevel::low;
  return promised < limit + limit / 20 ? MemoryLevel::full : MemoryLevel::overfull;
}

std::uint64_t room_needed(const msg::Request& request, std::size_t frame_bytes) {
  // A plan is there as a frame, a request, a decision, a record and a part of the state.
  constexpr std::uint64_t kSeatBytes = 640;
  constexpr std::uint64_t kCopiesOfText = 4;
  const auto* plan = std::get_if<msg::ImportPlan>(&request.body);
  return plan == nullptr ? 0 : plan->seats.size() * kSeatBytes + frame_bytes * kCopiesOfText;
}

void Pressure::describe(std::size_t waiting, const engine::MemoryUse& use,
                        engine::Context& context) {
  context.overloaded = is_overloaded(waiting, context.now);
  // Forgetting early turns late payments into refunds, so it must gain room to speak of.
  context.memory_short = memory_level(pipeline_, promised_bytes(use)) >= MemoryLevel::low &&
                         use.abandoned_bytes >= room_within(pipeline_.memory_limit_bytes) / 16;
  storage_ = storage_shortage();
  judge_room(promised_bytes(use), context);
}

void Pressure::judge_room(std::uint64_t promised, engine::Context& context) {
  const MemoryLevel level = memory_level(pipeline_, promised);
  const std::uint64_t limit = pipeline_.memory_limit_bytes;
  unchanged_below_ = level >= MemoryLevel::full ? 0 : limit == 0 ? UINT64_MAX : limit;
  context.memory_overfull = level == MemoryLevel::overfull;
  const Shortage shortage =
      level >= MemoryLevel::full
          ? Shortage{"the server has no room for this within its memory limit", "memory",
                     pipeline_.memory_limit_bytes}
          : storage_;
  context.at_capacity = shortage.why;
  context.capacity_limit = shortage.limit;
  context.capacity_allowed = shortage.allowed;
}

Pressure::Shortage Pressure::storage_shortage() const {
  if (const std::uint64_t limit = replica_ ? replica_->log_full_at_bytes.load() : 0; limit != 0) {
    return {"the shard's log in etcd is nearly full", "etcd_quota", limit};
  }
  if (!pipeline_.disk_low) return {};
  return {"the server's disk is nearly full", "free_disk", pipeline_.min_free_disk_bytes};
}

// A ring that is full for a moment is a burst, and clears by itself.
bool Pressure::is_overloaded(std::size_t waiting, Instant now) {
  if (waiting * 4 < pipeline_.limits.request_slots * 3) {
    backlog_since_.reset();
    return false;
  }
  if (!backlog_since_) backlog_since_ = now;
  return now - *backlog_since_ >= pipeline_.limits.burst_time;
}

}  // namespace usher::server
