// Frames that would hold up the gateway's or the engine's thread go round by a third:
//
//   Gateway (0) ─▶ LongFrameStage (1) ─▶ Gateway (2) ─▶ the request ring
//
// Their connection waits meanwhile, so its requests keep their order. The ring owns each frame.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

#include "base/threads/ring.hpp"
#include "gateway/buffers.hpp"
#include "gateway/link.hpp"
#include "gateway/request_slot.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::gateway {

struct LongFrame {
  ConnectionId connection;
  // Its share of the budget for large frames.
  std::size_t reserved_bytes = 0;
  // False if it is to be routed, or its sender may not import plans.
  bool may_prepare = false;
  HeapBytes frame;

  // These two are the stage's.
  Result<msg::RequestHeader> header = msg::RequestHeader{};
  std::unique_ptr<Preparation> preparation = nullptr;
};

using LongFrameRing = Ring<LongFrame, 3>;

// Verifies long frames, and has them prepared. It belongs to one thread.
class LongFrameStage {
 public:
  // Takes a verified frame. It may leave a shorter one, if what it returns stands for the rest.
  using Prepare = std::function<std::unique_ptr<Preparation>(HeapBytes& frame)>;

  // The ring must outlive it.
  LongFrameStage(LongFrameRing& ring, Prepare prepare)
      : frames_(ring, 1), prepare_(std::move(prepare)) {}

  // Does one frame, however long that takes. False if none waits.
  bool step() {
    if (frames_.available() == 0) return false;
    LongFrame& next = frames_[0];
    next.header = msg::verify_request(next.frame.view());
    if (next.header && next.may_prepare) next.preparation = prepare_(next.frame);
    frames_.advance();
    return frames_.publish();
  }

 private:
  LongFrameRing::Cursor frames_;
  Prepare prepare_;
};

}  // namespace usher::gateway
