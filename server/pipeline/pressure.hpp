#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/engine.hpp"
#include "server/pipeline/pipeline.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::server {

// What a busy server needs apart from its state: its code, rings, timing wheels and buffers.
inline constexpr std::uint64_t kFixedMemoryBytes = std::uint64_t{40} << 20;

// All that counts against the memory limit.
inline std::uint64_t promised_bytes(const engine::MemoryUse& use) {
  return kFixedMemoryBytes + use.promised_bytes;
}

// Promised memory: with a fifth of the room left, below the limit, within 5% of it, and above.
enum class MemoryLevel : std::uint8_t { ample, low, full, overfull };

// Resident memory matters only once it is past the limit, which takes something that is not
// counted, such as thousands of clients that do not read their replies.
MemoryLevel memory_level(const Pipeline& pipeline, std::uint64_t promised);

// The memory that the request takes for a moment, if that is much.
std::uint64_t room_needed(const msg::Request& request, std::size_t frame_bytes);

// Judges whether the server is short of time, memory or disk, so that the engine takes on less.
// The engine stage owns it. The pipeline and any replica must outlive it.
class Pressure {
 public:
  Pressure(const Pipeline& pipeline, const Replica* replica)
      : pipeline_(pipeline), replica_(replica) {}

  // Call it at each step, with the requests that wait.
  void describe(std::size_t waiting, const engine::MemoryUse& use, engine::Context& context);
  // Call it before each request of that step, since one step can promise much.
  void describe_room(std::uint64_t promised, engine::Context& context) {
    if (must_judge(promised)) judge_room(promised, context);
  }
  // If not, that call would change nothing for so much or less.
  bool must_judge(std::uint64_t promised) const { return promised >= unchanged_below_; }

 private:
  // Why nothing new is taken, if anything says so.
  struct Shortage {
    std::string_view why;
    std::string_view limit;
    std::uint64_t allowed = 0;
  };

  void judge_room(std::uint64_t promised, engine::Context& context);
  bool is_overloaded(std::size_t waiting, Instant now);
  Shortage storage_shortage() const;

  const Pipeline& pipeline_;
  const Replica* const replica_;
  Shortage storage_;
  // The context stays right for as long as less than this is promised.
  std::uint64_t unchanged_below_ = 0;
  std::optional<Instant> backlog_since_;
};

}  // namespace usher::server
