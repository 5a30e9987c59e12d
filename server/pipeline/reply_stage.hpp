#pragma once

#include <chrono>
#include <cstdint>
#include <deque>

#include "base/clock.hpp"
#include "gateway/gateway.hpp"
#include "server/pipeline/pipeline.hpp"

namespace usher::server {

// Hands the replies of durable batches to the gateway, on the gateway's thread.
//
// It also times the requests. They are answered in the order of their ring, so it only notes when
// each run of them went in and came out: two readings of the clock for a round of any size.
class ReplyStage {
 public:
  // All three must outlive it.
  ReplyStage(Pipeline& pipeline, gateway::Gateway& gateway, const Clock& clock)
      : pipeline_(pipeline), batches_(pipeline.batches, 2), gateway_(gateway), clock_(clock) {}

  // Call it in place of Gateway::take_requests(). True if there are new ones for the engine stage.
  bool take_requests();
  // True if it freed any batch for the engine stage. Gateway::flush() then sends the replies.
  bool step();

 private:
  struct TakenRun {
    // The ring's position after these requests.
    std::uint64_t end = 0;
    std::chrono::nanoseconds at{0};
  };

  void time_requests(std::uint64_t answered);

  Pipeline& pipeline_;
  BatchRing::Cursor batches_;
  gateway::Gateway& gateway_;
  const Clock& clock_;
  // At most one for each request that the two rings hold.
  std::deque<TakenRun> taken_;
  std::uint64_t timed_ = 0;
};

}  // namespace usher::server
