#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "gateway/buffers.hpp"
#include "gateway/limits.hpp"
#include "gateway/long_frames.hpp"
#include "gateway/proxy.hpp"
#include "gateway/request_counts.hpp"
#include "gateway/request_slot.hpp"
#include "gateway/sessions.hpp"
#include "gateway/tokens.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::gateway {

class TcpTransport;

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
  std::shared_ptr<ProxySession> routed;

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

// Turns clients' byte streams into verified requests on a ring, and replies into writes. It knows
// no sockets and belongs to one thread, which goes round and round:
//
//   the links' events, take_requests(), deliver() for each reply that may leave, flush()
//
// A connection's requests reach the ring in order. When the ring is full nothing more is read,
// and connections take turns as room appears. Calls that name a closed connection do nothing.
class Gateway {
 public:
  // How often check_deadlines() should be called.
  static constexpr Duration kCheckInterval{250};

  // It becomes stage 0 of the ring. The clock and the ring must outlive it.
  Gateway(const GatewayLimits& limits, const Uuid& store, const Clock& clock, RequestRing& ring,
          std::string shard = {});
  Gateway(const Gateway&) = delete;
  Gateway& operator=(const Gateway&) = delete;
  ~Gateway();

  // Events from links. They only take note; the work is done in take_requests() and flush().
  ConnectionId on_open(std::shared_ptr<ByteStream> link);
  void on_read(ConnectionId id, std::size_t bytes);
  void on_read_end(ConnectionId id);
  void on_writable(ConnectionId id);
  void on_broken(ConnectionId id);
  // The link takes only TLS, and the client has begun without it.
  void on_plain_text(ConnectionId id);

  // From now on a hello needs one of these, unless there are none. A connection whose token is not
  // among them is refused, and gets the replies that it is owed.
  void set_tokens(const std::vector<Token>& tokens);

  // From now on a hello may ask for routing. Replies come back through the transport's post(). Both
  // must outlive the gateway.
  void use_proxy(Proxy& proxy, TcpTransport& transport);

  // Gives one turn to each connection that has input. True if it published to the ring.
  bool take_requests();

  // For the LongFrameStage that must serve it, which has work after take_requests() if the second
  // says so. Call take_requests() again after each of its steps.
  LongFrameRing& long_frames() { return long_frames_; }
  bool has_long_frames() const { return frames_aside_.position() != long_frames_.published(1); }

  // Takes whole frames that answer `count` of the connection's requests. A long run is written at
  // once, and anything else at the next flush.
  void deliver(ConnectionId id, ByteView frames, std::size_t count);

  // Makes at most one write and starts at most one read for each connection that needs it.
  void flush();

  // Ends connections that are too slow, and frees idle buffers.
  void check_deadlines();

  // Takes no more requests. Each connection closes once it has the replies that it is owed.
  void stop();

  // Stops, and ends each connection with this refusal in place of the replies that it is owed.
  void abandon(msg::Status status, const msg::Refusal& refusal);

  // Whether another round would do something even with no new event or reply.
  bool has_work() const;
  std::size_t connections() const { return table_.size() - free_.size(); }
  // The replies that it gave itself: to hellos, and its refusals. Any thread may read them.
  const RequestCounts& counts() const { return counts_; }

 private:
  enum class Turn : std::uint8_t { more, over };
  // What a request in the ring has of the two budgets.
  struct Share {
    std::uint64_t position = 0;
    std::size_t bytes = 0;
    bool is_setup = false;
  };
  using Verified = Result<msg::RequestHeader>;
  static constexpr std::size_t kLongFrames = 4;

  // In intake.cpp: from bytes to requests.
  Turn take_turn(ClientConnection& connection, std::size_t& room);
  bool accept_size(ClientConnection& connection, std::size_t frame_size);
  void set_aside(ClientConnection& connection);
  void take_back(LongFrame back, std::size_t& room);
  void take_frame(ClientConnection& connection, const Verified& header, std::size_t& room);
  bool address_slot(ClientConnection& connection, const Verified& header, RequestSlot& slot);
  void greet(ClientConnection& connection, const msg::RequestHeader& header, ByteView frame);
  bool hand_to_proxy(ClientConnection& connection, const msg::RequestHeader& header,
                     ByteView frame);
  void release_budget(std::size_t bytes);
  void wake_waiting();
  bool must_pause(const ClientConnection& connection) const;
  ByteView encode_refusal(std::uint64_t id, msg::Status status, msg::Refusal refusal);

  // In gateway.cpp: the life of a connection, and its output.
  ClientConnection* find(ConnectionId id);
  void touch(ClientConnection& connection);
  void send(ClientConnection& connection, ByteView frames);
  void send_now(ClientConnection& connection, ByteView frames);
  void write_output(ClientConnection& connection);
  void note_write(ClientConnection& connection, std::size_t written, std::size_t offered);
  void flush_one(ClientConnection& connection);
  void shed_unread();
  void evict(ClientConnection& connection, msg::Refusal refusal);
  void refuse(ClientConnection& connection, msg::Status status, msg::Refusal refusal);
  void cut_off(ClientConnection& connection, msg::Status status, const msg::Refusal& refusal);
  void begin_closing(ClientConnection& connection);
  void drop(ClientConnection& connection);
  void note_hang_up(ClientConnection& connection);

  LongFrameRing long_frames_{kLongFrames};
  const GatewayLimits limits_;
  const Uuid store_;
  const std::string shard_;
  const Clock& clock_;
  const RequestRing& ring_;
  RequestRing::Cursor requests_;
  LongFrameRing::Cursor frames_aside_{long_frames_, 0};
  LongFrameRing::Cursor frames_back_{long_frames_, 2};
  msg::Encoder encoder_;
  msg::RequestDecoder hello_decoder_;
  Tokens tokens_;
  Sessions sessions_;
  Proxy* proxy_ = nullptr;
  TcpTransport* transport_ = nullptr;

  std::deque<ClientConnection> table_;
  std::vector<std::uint32_t> free_;
  // A connection that takes requests is in exactly one place: in one of these two queues, paused,
  // waiting for input, or waiting for its long frame to come back.
  std::deque<ConnectionId> ready_;
  std::vector<ConnectionId> waiting_for_budget_;
  std::vector<ConnectionId> touched_;
  // Notices that wait for room in the ring. They go before any request, and each comes of one.
  std::vector<ConnectionId> hung_up_;

  // Each is returned when the engine has passed its request.
  std::deque<Share> shares_;
  std::size_t setups_in_ring_ = 0;
  std::size_t budget_used_bytes_ = 0;
  std::size_t unread_bytes_ = 0;
  bool stopping_ = false;
  RequestCounts counts_;
};

}  // namespace usher::gateway
