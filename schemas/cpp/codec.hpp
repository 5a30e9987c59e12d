// Converts between frames and the plain structs of messages.hpp.
//
// A frame is a 32-bit little-endian size followed by a FlatBuffer of that size. Every view here
// includes the size. Views passed in must start at a multiple of kFrameAlignment. The functions are
// thread-safe; a decoder or an encoder belongs to one thread.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <variant>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "schemas/cpp/table_writer.hpp"
#include "schemas/messages.hpp"

namespace usher::msg {

// The whole length of the frame that starts here. Needs kSizePrefixBytes bytes, at any alignment.
inline std::size_t frame_bytes(const std::uint8_t* start) {
  std::uint32_t size = 0;
  std::memcpy(&size, start, sizeof size);
  return kSizePrefixBytes + size;
}

// An operation's index in the Operation variant, which is also its union type on the wire.
using OperationType = std::size_t;
inline constexpr OperationType kOperationTypes = std::variant_size_v<Operation>;

template <class Op>
constexpr OperationType operation_type() {
  return union_type<Operation, Op>();
}

struct OperationInfo {
  std::string_view name;
  Role role{};
  bool only_reads = false;
  Handler handler{};
  // If it names a showing, it goes to that one's shard, and otherwise by `route`.
  bool routes_by_showing = false;
  ShardRoute route{};
  // With ShardRoute::search: how a shard says that it lacks what the request names.
  Status unknown{};
};

// The type must be from 1 to kOperationTypes - 1.
const OperationInfo& operation_info(OperationType type);

struct RequestHeader {
  std::uint64_t id = 0;
  // At least 1. It is kOperationTypes or more if only a later release knows the operation.
  OperationType type = 0;
};

// Checks untrusted bytes: offsets, alignment, the body's presence, UTF-8, and that shared strings
// and tables do not unfold to far more than the frame's size.
Result<RequestHeader> verify_request(ByteView frame);
Result<void> verify_reply(ByteView frame);

// Decodes verified requests. It keeps one struct per operation and reuses its buffers, so a steady
// stream of requests allocates nothing. Enum fields may hold unknown values.
class RequestDecoder {
 public:
  // The frame must have passed verify_request with a known type. The result lasts until the next
  // call.
  const Request& decode(ByteView frame);

 private:
  std::array<Request, kOperationTypes> requests_;
  // The last request, if it was too large for its buffers to be worth keeping.
  Request* oversized_ = nullptr;
};

// What a frequent request will look up, found without decoding it. The frame must be verified.
struct RequestKeys {
  Uuid order;
  std::string_view new_order_buyer = {};
  std::string_view device = {};
  std::string_view payment = {};
};
RequestKeys peek_keys(ByteView frame);

// Verifies untrusted bytes and decodes them, reusing the reply's buffers where it can. An answer
// that only a later release knows leaves the body empty.
Result<void> decode_reply(ByteView frame, Reply& reply);

// Changes the id in a reply that Usher wrote.
void set_reply_id(std::span<std::uint8_t> frame, std::uint64_t id);

// Builds frames. Each result lasts until the next call, and its size is a multiple of
// kFrameAlignment.
class Encoder {
 public:
  ByteView encode(const Request& request);
  ByteView encode(const Reply& reply);

 private:
  FrameBuffer buffer_;
};

}  // namespace usher::msg
