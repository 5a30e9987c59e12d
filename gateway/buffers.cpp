#include "gateway/buffers.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "schemas/cpp/codec.hpp"

namespace usher::gateway {

std::span<std::uint8_t> InputBuffer::make_room() {
  const ByteView kept = pending();
  std::size_t size = bytes_.size();
  if (size > kUsualBytes && kept.empty()) {
    // A connection that is closing has thrown its long frame away.
    size = kUsualBytes;
  } else if (end_ == size && size < kUsualBytes) {
    size = std::max(2 * size, kFirstBytes);
  } else if (kept.size() == size) {
    // At once, since each doubling would copy megabytes.
    size = msg::frame_bytes(kept.data());
  }

  if (size != bytes_.size()) {
    HeapBytes resized(size);
    std::ranges::copy(kept, resized.data());
    bytes_ = std::move(resized);
  } else if (begin_ > 0) {
    std::memmove(bytes_.data(), kept.data(), kept.size());
  }
  begin_ = 0;
  end_ = kept.size();
  return {bytes_.data() + end_, std::min(size - end_, kMostReadBytes)};
}

HeapBytes InputBuffer::take_long_frame() {
  USHER_CHECK(begin_ == 0 && end_ == bytes_.size() && end_ == msg::frame_bytes(bytes_.data()));
  end_ = 0;
  return std::move(bytes_);
}

void OutputBuffer::consume(std::size_t count) {
  const ByteView frames = pending();
  std::size_t boundary = count == frames.size() ? count : begun_bytes_;
  while (boundary < count) boundary += msg::frame_bytes(&frames[boundary]);
  begun_bytes_ = boundary - count;
  begin_ += count;
  // Waiting until half is spent keeps the cost of the moves in proportion to the bytes sent.
  if (2 * begin_ < bytes_.size()) return;
  bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(begin_));
  begin_ = 0;
}

void OutputBuffer::cut() {
  const ByteView begun = pending().first(begun_bytes_);
  bytes_ = Bytes(begun.begin(), begun.end());
  begin_ = 0;
}

void OutputBuffer::trim() {
  constexpr std::size_t kAlwaysFreedBytes = std::size_t{1} << 20;
  const bool used = std::exchange(used_, false);
  if (bytes_.empty() && (!used || bytes_.capacity() > kAlwaysFreedBytes)) bytes_ = Bytes();
}

}  // namespace usher::gateway
