#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/bytes.hpp"

namespace usher::gateway {

// Names a connection. After it has closed, the id matches no other.
struct ConnectionId {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  bool operator==(const ConnectionId&) const = default;
};

// A byte stream to one client. No call blocks, and none calls the gateway back before it returns.
// A link that breaks says so with Gateway::on_broken.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // Starts one read, which ends in Gateway::on_read or Gateway::on_read_end.
  virtual void read(std::span<std::uint8_t> into) = 0;

  // Returns how many bytes it took. If not all, Gateway::on_writable follows when it can take more.
  virtual std::size_t write(ByteView bytes) = 0;

  // Ends the stream after what was written. Reading goes on.
  virtual void end_writes() = 0;

  // After this the link touches no buffer and does not call the gateway.
  virtual void close() = 0;
};

}  // namespace usher::gateway
