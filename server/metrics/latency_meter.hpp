#pragma once

#include <chrono>
#include <cstdint>
#include <deque>

#include "base/clock.hpp"
#include "server/pipeline/pipeline.hpp"

namespace usher::server {

// Times requests from the request ring to their replies, on the gateway's thread. Requests are
// answered in the order of that ring, so it only has to note when each run of them went in and
// came out: two readings of the clock for a round, however many requests it has.
class LatencyMeter {
 public:
  // The pipeline and the clock must outlive it.
  LatencyMeter(Pipeline& pipeline, const Clock& clock) : pipeline_(pipeline), clock_(clock) {}

  // Call it whenever the gateway has published requests.
  void note_intake();
  // `answered` is how many requests have had their replies since the start.
  void note_replies(std::uint64_t answered);

 private:
  struct Intake {
    // The ring's position after these requests.
    std::uint64_t end = 0;
    std::chrono::nanoseconds at{0};
  };

  Pipeline& pipeline_;
  const Clock& clock_;
  // At most one for each request that the two rings hold.
  std::deque<Intake> intakes_;
  std::uint64_t timed_ = 0;
};

}  // namespace usher::server
