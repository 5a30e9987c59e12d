#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>

#include "base/bytes.hpp"
#include "base/threads/ring.hpp"
#include "gateway/buffers.hpp"
#include "gateway/link.hpp"
#include "gateway/tokens.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::gateway {

// Work on a request that was done before its turn. Only the server knows what it holds.
class Preparation {
 public:
  virtual ~Preparation() = default;
};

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

  // Enough for an ordinary lock or sale, and makes the slot 384 bytes.
  static constexpr std::size_t kInlineBytes = 328;

  // Copies the frame, which may have any alignment.
  void store(ByteView frame) {
    size_ = static_cast<std::uint32_t>(frame.size());
    if (size_ <= kInlineBytes) {
      std::memcpy(inline_.data(), frame.data(), size_);
    } else {
      spilled_ = HeapBytes(frame);
    }
  }

  // The same without copying a long frame.
  void adopt(HeapBytes frame, std::unique_ptr<Preparation> preparation) {
    preparation_ = std::move(preparation);
    if (frame.size() <= kInlineBytes) return store(frame.view());
    size_ = static_cast<std::uint32_t>(frame.size());
    spilled_ = std::move(frame);
  }

  // Null for nearly every request.
  const Preparation* preparation() const { return preparation_.get(); }

  bool is_request() const { return kind == Kind::request; }

  // Aligned as the codec needs.
  ByteView frame() const {
    return {size_ <= kInlineBytes ? inline_.data() : spilled_.data(), size_};
  }

  // Starts to load the slot, which another core has written.
  void prefetch() const {
    for (std::size_t offset = 0; offset < sizeof *this; offset += 64) {
      __builtin_prefetch(reinterpret_cast<const char*>(this) + offset);
    }
  }

  // Frees what a large frame took from the heap. Call it when done with the frame.
  void release() {
    if (size_ > kInlineBytes) spilled_ = {};
    if (preparation_) preparation_.reset();
  }

  ConnectionId connection;
  // The sender's, in a request. It lasts as long as the gateway.
  const Token* token = nullptr;
  Kind kind = Kind::request;
  // Not in a notice. Slots with the same must be decided in order: those of one connection, and of
  // all connections of one session. Others may share it by chance.
  std::uint16_t line = 0;

 private:
  std::uint32_t size_ = 0;
  std::unique_ptr<Preparation> preparation_;
  alignas(msg::kFrameAlignment) std::array<std::uint8_t, kInlineBytes> inline_{};
  HeapBytes spilled_;
};
static_assert(sizeof(RequestSlot) == 384);

// Stage 0 is the gateway and stage 1 the engine.
using RequestRing = Ring<RequestSlot>;

}  // namespace usher::gateway
