#pragma once

#include <chrono>
#include <cstddef>

#include "base/plan_limits.hpp"
#include "base/time.hpp"

namespace usher::gateway {

// Every bound that the gateway puts on clients.
struct GatewayLimits {
  // Past this, a new connection is refused with too_many_connections.
  std::size_t connections = 16'384;
  // Refused connections that may wait to read why. Past this, one is closed without a word.
  std::size_t refused_connections = 256;
  // Ended sessions whose last attempt is remembered.
  std::size_t ended_sessions = 65'536;

  // Sizes include the prefix. The hello's is so small that the first four bytes of any text
  // protocol exceed it.
  std::size_t hello_bytes = 4096;
  std::size_t frame_bytes = kDefaultFrameBytes;
  // Takes its place for a role that cannot import plans. The largest order fits three times over.
  std::size_t request_bytes = std::size_t{64} << 10;
  // Frames above large_frame_bytes share a budget until they are decided, and wait their turn
  // for it. It must be at least frame_bytes.
  std::size_t large_frame_bytes = std::size_t{16} << 10;
  std::size_t large_frames_budget_bytes = std::size_t{128} << 20;

  // Requests of all connections that add a plan, a showing, vouchers or a venue and may be in the
  // ring at once, and so ahead of a lock. Each takes as long as many locks.
  std::size_t setup_requests = 16;

  // Requests taken from one connection before the next has its turn.
  std::size_t requests_per_turn = 128;
  // At either of these, a connection is not read until it is below both again.
  std::size_t requests_in_flight = 2048;
  std::size_t unread_pause_bytes = std::size_t{4} << 20;
  // Past the first a connection is a slow_reader; past the second, the one with the most unread.
  std::size_t unread_bytes = std::size_t{128} << 20;
  std::size_t all_unread_bytes = std::size_t{512} << 20;

  // From the connection's opening, so a TLS handshake counts against it.
  Duration hello_time = std::chrono::seconds(10);
  // For all of a large frame to arrive.
  Duration large_frame_time = std::chrono::seconds(60);
  // A connection that takes none of its replies for this long is a slow_reader.
  Duration unread_time = std::chrono::seconds(30);
  // For a client to close its side after its last reply, or to read why it was turned away.
  Duration linger_time = std::chrono::seconds(5);
  // The same two while the server stops; the first counts from the stop or the last reply made.
  Duration stop_unread_time = std::chrono::seconds(3);
  Duration stop_linger_time = std::chrono::milliseconds(200);
};

}  // namespace usher::gateway
