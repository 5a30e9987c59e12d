// How the gateway hands over the requests of a connection whose hello asks for routing.
#pragma once

#include <functional>
#include <memory>

#include "base/bytes.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::gateway {

// One connection's requests. The gateway's thread owns and calls it, and no call blocks.
// Letting go of it abandons what is unanswered, and no reply is given after that.
class ProxySession {
 public:
  virtual ~ProxySession() = default;

  // Takes a verified frame that the sender's role allows. It gets one reply, unless this returns
  // false because too much is waiting.
  virtual bool submit(const msg::RequestHeader& header, ByteView frame) = 0;
  // No more will come, so requests that wait for a change should end.
  virtual void hang_up() = 0;
};

class Proxy {
 public:
  // Takes one whole frame, on any thread.
  using OnReply = std::function<void(Bytes)>;

  virtual ~Proxy() = default;
  virtual std::shared_ptr<ProxySession> open(const msg::Hello& hello, OnReply on_reply) = 0;
};

}  // namespace usher::gateway
