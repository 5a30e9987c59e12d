#include "server/metrics/latency_meter.hpp"

#include <algorithm>

namespace usher::server {

void LatencyMeter::note_intake() {
  intakes_.push_back({pipeline_.requests.published(0), clock_.boot()});
}

void LatencyMeter::note_replies(std::uint64_t answered) {
  if (timed_ == answered) return;
  const std::chrono::nanoseconds now = clock_.boot();
  while (timed_ < answered) {
    USHER_CHECK(!intakes_.empty());
    const Intake& intake = intakes_.front();
    const std::uint64_t end = std::min(intake.end, answered);
    pipeline_.meters.gateway.latency_ns.add((now - intake.at).count(), end - timed_);
    timed_ = end;
    if (end == intake.end) intakes_.pop_front();
  }
}

}  // namespace usher::server
