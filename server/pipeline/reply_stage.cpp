#include "server/pipeline/reply_stage.hpp"

namespace usher::server {

bool ReplyStage::step() {
  // A buffer that doubles on its way just past the limit of a batch is still kept.
  const std::size_t kept_bytes = 2 * pipeline_.limits.batch_bytes;
  std::size_t freed_bytes = 0;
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
    answered_ = batch.requests_end;
    freed_bytes += batch.bytes();
    batch.clear(kept_bytes);
    batches_.advance();
  }
  if (freed_bytes > 0) pipeline_.bytes_in_flight -= freed_bytes;
  return batches_.publish();
}

}  // namespace usher::server
