#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "base/bytes.hpp"

namespace usher::gateway {

// Owns bytes that are aligned for a frame. They are not cleared, so many take no memory until they
// are written.
class HeapBytes {
 public:
  HeapBytes() = default;
  explicit HeapBytes(std::size_t size)
      : data_(std::make_unique_for_overwrite<std::uint8_t[]>(size)), size_(size) {}
  explicit HeapBytes(ByteView copied) : HeapBytes(copied.size()) {
    std::copy(copied.begin(), copied.end(), data());
  }

  std::uint8_t* data() const { return data_.get(); }
  std::size_t size() const { return data_ ? size_ : 0; }
  ByteView view() const { return {data(), size()}; }

 private:
  std::unique_ptr<std::uint8_t[]> data_;
  std::size_t size_ = 0;
};

// Bytes read from a client and not yet taken. It starts small, so that idle connections are cheap,
// and grows as bytes arrive. It takes the word of a size prefix only after kUsualBytes of the
// frame.
class InputBuffer {
 public:
  // A longer frame has the buffer to itself.
  static constexpr std::size_t kUsualBytes = std::size_t{64} << 10;

  ByteView pending() const { return {bytes_.data() + begin_, end_ - begin_}; }
  void consume(std::size_t count) { begin_ += count; }

  // Room for the next read; never empty. Less than a whole frame may be pending, and it may move.
  std::span<std::uint8_t> make_room();
  void filled(std::size_t count) { end_ += count; }

  // All of a frame longer than kUsualBytes must be pending.
  HeapBytes take_long_frame();

 private:
  static constexpr std::size_t kFirstBytes = 512;
  // So that one read of a long frame does not keep other connections waiting.
  static constexpr std::size_t kMostReadBytes = std::size_t{512} << 10;

  HeapBytes bytes_;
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
