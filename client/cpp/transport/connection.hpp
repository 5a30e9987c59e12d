#pragma once

#include <cstddef>
#include <optional>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "client/cpp/failure.hpp"
#include "client/cpp/transport/address.hpp"
#include "client/cpp/transport/socket.hpp"
#include "schemas/cpp/codec.hpp"
#include "schemas/cpp/version.hpp"

namespace usher::client {

// One non-blocking connection that pipelines requests, for callers with their own poll loop.
// It keeps no record of what is in flight and never reconnects: Client does both. A steady stream
// of requests allocates nothing. After an error it is of no further use. Not thread-safe.
class Connection {
 public:
  static constexpr std::size_t kMaxReplyBytes = std::size_t{64} << 20;

  // Connects and waits for the server's welcome.
  static Result<Connection, Failure> open(const Address& address, Deadline deadline,
                                          const msg::Hello& hello = {kProtocolVersion},
                                          const std::optional<TlsContext>& tls = {});

  int fd() const { return socket_.fd(); }
  const msg::Welcome& welcome() const { return welcome_; }

  // Adds a request to what the next flush sends, without a system call. The caller bounds how many
  // are unanswered. False, with nothing queued, if the frame is larger than the server accepts.
  bool queue(const msg::Request& request) { return queue_frame(encoder_.encode(request)); }
  // The same for a request that is already encoded.
  bool queue_frame(ByteView frame);

  // Sends as much as the socket takes. While has_unsent(), wait for POLLOUT and flush again.
  Result<void> flush();
  bool has_unsent() const { return sent_ < output_.size() || socket_.has_unsent(); }

  // Reads once without waiting, and calls on_reply(msg::Reply&) for each whole reply. The reply
  // lasts until on_reply returns; on_reply may call queue. Id 0 refuses the whole connection.
  template <class OnReply>
  Result<void> receive(OnReply&& on_reply) {
    return receive_frames([&](ByteView frame) -> Result<void> {
      USHER_TRY(msg::decode_reply(frame, reply_));
      on_reply(reply_);
      return {};
    });
  }

  // The same for a caller that reads replies in place. Each frame is aligned, and is for on_frame
  // to verify. An error from it ends the call.
  template <class OnFrame>
  Result<void> receive_frames(OnFrame&& on_frame) {
    do {
      USHER_TRY(read());
      while (has_frame()) USHER_TRY(on_frame(take_frame()));
    } while (socket_.has_buffered());
    return {};
  }

  // Sends one request and waits for its reply. Nothing else may be in flight.
  Outcome ask(msg::Operation operation, Deadline deadline);

  // Waits until receive or flush has work. False at the deadline.
  bool wait(Deadline deadline) const { return socket_.wait(has_unsent(), deadline); }

 private:
  explicit Connection(Socket socket);

  Result<void> read();
  ByteView take_frame();
  // The size of the next frame, or of its prefix while that is incomplete.
  std::size_t next_frame_bytes() const {
    return filled_ - taken_ < msg::kSizePrefixBytes ? msg::kSizePrefixBytes
                                                    : msg::frame_bytes(&input_[taken_]);
  }
  bool has_frame() const { return next_frame_bytes() <= filled_ - taken_; }

  Socket socket_;
  msg::Welcome welcome_;
  msg::Encoder encoder_;
  Bytes output_;
  std::size_t sent_ = 0;
  // input_[taken_, filled_) has arrived and is not yet decoded.
  Bytes input_;
  std::size_t taken_ = 0;
  std::size_t filled_ = 0;
  // The hello's answer is small, so a low limit exposes another protocol by its first bytes.
  std::size_t max_reply_bytes_ = std::size_t{4} << 10;
  Bytes aligned_;
  msg::Reply reply_;
};

}  // namespace usher::client
