#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/bytes.hpp"
#include "gateway/buffers.hpp"
#include "gateway/link.hpp"
#include "gateway/proxy.hpp"
#include "gateway/sessions.hpp"
#include "gateway/tokens.hpp"

namespace usher::gateway {

// What the gateway keeps for one client. It belongs to the gateway's thread.
struct ClientConnection {
  static constexpr std::chrono::nanoseconds kNever = std::chrono::nanoseconds::max();

  enum class Phase : std::uint8_t {
    greeting,
    serving,
    // Takes no more requests, and sends the replies that are owed.
    closing,
    // All is sent. Closing a socket with unread input resets it, which may destroy replies still
    // on their way, so input is read and thrown away until the client closes too.
    lingering,
  };

  bool takes_requests() const { return phase <= Phase::serving; }

  // Null while this entry of the table is free.
  std::shared_ptr<ByteStream> link;
  ConnectionId id;
  Phase phase = Phase::greeting;
  // Null until the hello.
  const Token* token = nullptr;
  std::uint32_t max_frame_bytes = 0;
  SessionKey session;
  // Null unless its requests are routed.
  std::unique_ptr<ProxySession> routed;

  InputBuffer input;
  OutputBuffer output;
  // Requests taken and not yet answered.
  std::size_t owed = 0;
  // Its share of the budget for large frames, for the frame that is arriving.
  std::size_t reserved_bytes = 0;
  // The refusal to send after the last reply.
  Bytes farewell;

  // By the boot clock.
  std::chrono::nanoseconds read_deadline = kNever;
  std::chrono::nanoseconds write_deadline = kNever;

  // No whole frame is pending, so the next flush starts a read.
  bool wants_input = true;
  bool reading = false;
  bool input_ended = false;
  // It has too many requests in flight or replies unread to be given a turn.
  bool paused = false;
  bool write_blocked = false;
  // It has sent a request that may wait for a change, so the engine must hear when it ends.
  bool may_wait = false;
  // It was refused as a slow reader, and gets no more replies.
  bool evicted = false;
  // It is on the list for the next flush.
  bool touched = false;
};

}  // namespace usher::gateway
