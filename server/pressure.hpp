#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "engine/engine.hpp"
#include "server/pipeline.hpp"
#include "server/replica.hpp"

namespace usher::server {

// Judges whether the server is short of time, memory or disk, so that the engine takes on less.
class Pressure {
 public:
  Pressure(const Pipeline& pipeline, const Replica* replica)
      : pipeline_(pipeline), replica_(replica) {}

  // Call it at each step, with the requests that wait and the orders in memory.
  void describe(std::size_t waiting, std::uint64_t orders, engine::Context& context);

 private:
  bool is_overloaded(std::size_t waiting, Instant now);
  bool is_memory_short(MemoryLevel memory, std::uint64_t orders);
  bool is_memory_full(MemoryLevel memory, std::uint64_t orders);

  const Pipeline& pipeline_;
  const Replica* const replica_;
  // The most orders that have fitted within the memory limit. Their room is never given back.
  std::uint64_t room_for_orders_ = 0;
  bool was_full_ = false;
  std::optional<std::uint64_t> orders_when_low_;
  std::optional<Instant> crowded_since_;
};

}  // namespace usher::server
