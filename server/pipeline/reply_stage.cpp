#include "server/pipeline/reply_stage.hpp"

#include <algorithm>

namespace usher::server {

bool ReplyStage::take_requests() {
  if (!gateway_.take_requests()) return false;
  taken_.push_back({pipeline_.requests.published(0), clock_.boot()});
  return true;
}

bool ReplyStage::step() {
  // A buffer that doubles on its way just past the limit of a batch is still kept.
  const std::size_t kept_bytes = 2 * pipeline_.limits.batch_bytes;
  std::size_t freed_bytes = 0;
  std::uint64_t answered = timed_;
  for (std::size_t left = batches_.available(); left > 0; --left) {
    Batch& batch = batches_[0];
    ByteView replies = batch.replies;
    for (const Batch::Run& run : batch.runs) {
      gateway_.deliver(run.connection, replies.first(run.bytes), run.count);
      replies = replies.subspan(run.bytes);
    }
    for (const auto& [connection, id, shared] : batch.shared_replies) {
      const auto frame = std::span(batch.shared_frames).subspan(shared.offset, shared.bytes);
      msg::set_reply_id(frame, id);
      gateway_.deliver(connection, frame, 1);
    }
    answered = batch.requests_end;
    freed_bytes += batch.bytes();
    batch.clear(kept_bytes);
    batches_.advance();
  }
  if (freed_bytes > 0) pipeline_.bytes_in_flight -= freed_bytes;
  const bool freed = batches_.publish();
  if (answered != timed_) time_requests(answered);
  return freed;
}

void ReplyStage::time_requests(std::uint64_t answered) {
  const std::chrono::nanoseconds now = clock_.boot();
  while (timed_ < answered) {
    USHER_CHECK(!taken_.empty());
    const TakenRun& run = taken_.front();
    const std::uint64_t end = std::min(run.end, answered);
    pipeline_.meters.gateway.latency_ns.add((now - run.at).count(), end - timed_);
    timed_ = end;
    if (end == run.end) taken_.pop_front();
  }
}

}  // namespace usher::server
