#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/bytes.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::bench {

// An encoded lock of two seats, whose changing fields are overwritten in place. Encoding each one
// afresh would be half of the generator's work, on cores that it shares with the server.
class LockFrame {
 public:
  // Every frame has the model's showing and duration, and a buyer of the same length.
  explicit LockFrame(msg::Lock model);

  // The result lasts until the next call.
  ByteView with(std::uint64_t id, const Uuid& order, std::string_view buyer,
                std::uint32_t first_seat);

 private:
  Bytes frame_;
  std::size_t id_at_;
  std::size_t order_at_;
  std::size_t buyer_at_;
  std::size_t seats_at_;
};

// The same for joining a waiting room.
class JoinFrame {
 public:
  explicit JoinFrame(msg::JoinQueue model);

  ByteView with(std::uint64_t id, std::string_view buyer);

 private:
  Bytes frame_;
  std::size_t id_at_;
  std::size_t buyer_at_;
};

}  // namespace usher::bench
