#pragma once

#include "gateway/gateway.hpp"
#include "server/pipeline/pipeline.hpp"

namespace usher::server {

// Hands the replies of durable batches to the gateway, on the gateway's thread.
class ReplyStage {
 public:
  // The pipeline and the gateway must outlive it.
  ReplyStage(Pipeline& pipeline, gateway::Gateway& gateway)
      : pipeline_(pipeline), batches_(pipeline.batches, 2), gateway_(gateway) {}

  // True if it freed any batch for the engine stage. Gateway::flush() then sends the replies.
  bool step();

  // How many requests the batches so far have held.
  std::uint64_t answered() const { return answered_; }

 private:
  Pipeline& pipeline_;
  BatchRing::Cursor batches_;
  gateway::Gateway& gateway_;
  std::uint64_t answered_ = 0;
};

}  // namespace usher::server
