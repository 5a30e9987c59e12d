#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

#include "base/bytes.hpp"
#include "base/ring.hpp"
#include "gateway/link.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::gateway {

// One verified request on its way to the engine. Each is owed exactly one reply.
class alignas(64) RequestSlot {
 public:
  enum class Kind : std::uint8_t {
    request,
    // The frame is the gateway's own reply, which travels this way to keep its place in line.
    refusal,
    // A notice, which is owed no reply: the connection takes no more requests, so those of its
    // requests that wait for a change should be answered.
    hang_up,
  };

  // Enough for an ordinary lock or sale, and makes the slot 320 bytes.
  static constexpr std::size_t kInlineBytes = 280;

  // Copies the frame, which may have any alignment.
  void store(ByteView frame) {
    size_ = static_cast<std::uint32_t>(frame.size());
    if (size_ <= kInlineBytes) {
      std::memcpy(inline_.data(), frame.data(), size_);
    } else {
      spilled_ = std::make_unique_for_overwrite<std::uint8_t[]>(size_);
      std::memcpy(spilled_.get(), frame.data(), size_);
    }
  }

  bool is_request() const { return kind == Kind::request; }

  // Aligned as the codec needs.
  ByteView frame() const {
    return {size_ <= kInlineBytes ? inline_.data() : spilled_.get(), size_};
  }

  // Starts to load the slot, which another core has written.
  void prefetch() const {
    for (std::size_t offset = 0; offset < sizeof *this; offset += 64) {
      __builtin_prefetch(reinterpret_cast<const char*>(this) + offset);
    }
  }

  // Frees what a large frame took from the heap. Call it when done with the frame.
  void release() {
    if (size_ > kInlineBytes) spilled_.reset();
  }

  ConnectionId connection;
  // The name of the sender's token. It lasts as long as the gateway.
  std::string_view caller;
  msg::Role role{};
  Kind kind = Kind::request;

 private:
  std::uint32_t size_ = 0;
  alignas(msg::kFrameAlignment) std::array<std::uint8_t, kInlineBytes> inline_{};
  std::unique_ptr<std::uint8_t[]> spilled_;
};
static_assert(sizeof(RequestSlot) == 320);

// Stage 0 is the gateway and stage 1 the engine.
using RequestRing = Ring<RequestSlot>;

}  // namespace usher::gateway
