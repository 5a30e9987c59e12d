#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/bytes.hpp"

namespace usher::gateway {

// Bytes read from a client and not yet taken. It starts small, so that idle connections are cheap,
// and grows only as bytes arrive, never on the word of a size prefix.
class InputBuffer {
 public:
  ByteView pending() const { return {bytes_.data() + begin_, end_ - begin_}; }
  void consume(std::size_t count) { begin_ += count; }

  // Room for the next read; never empty. Less than a whole frame may be pending, and it may move.
  std::span<std::uint8_t> make_room();
  void filled(std::size_t count) { end_ += count; }

 private:
  static constexpr std::size_t kFirstBytes = 512;
  // Beyond this it grows only to hold one frame, and shrinks again after it.
  static constexpr std::size_t kUsualBytes = std::size_t{64} << 10;

  Bytes bytes_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

// Whole frames of replies that a link has not yet taken.
class OutputBuffer {
 public:
  ByteView pending() const { return ByteView(bytes_).subspan(begin_); }
  void add(ByteView frames) {
    append(bytes_, frames);
    used_ = true;
  }
  void consume(std::size_t count);
  // Throws away every frame of which the link has taken nothing.
  void cut();

  // Frees the memory of an empty buffer that is very large, or unused since the last call.
  void trim();

 private:
  Bytes bytes_;
  std::size_t begin_ = 0;
  // What is left of the frame that the link has begun.
  std::size_t begun_bytes_ = 0;
  bool used_ = false;
};

}  // namespace usher::gateway
