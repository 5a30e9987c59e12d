#include "gateway/buffers.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "schemas/cpp/codec.hpp"

namespace usher::gateway {

std::span<std::uint8_t> InputBuffer::make_room() {
  const ByteView kept = pending();
  std::size_t size = bytes_.size();
  if (end_ == size && size < kUsualBytes) {
    size = std::max(2 * size, kFirstBytes);
  } else if (kept.size() == size) {
    // Reading past the frame would keep this much memory in use after its budget is returned.
    size = std::min(2 * size, msg::frame_bytes(kept.data()));
  } else if (size > kUsualBytes && kept.size() < kUsualBytes) {
    size = kUsualBytes;
  }

  if (size != bytes_.size()) {
    Bytes resized(size);
    std::ranges::copy(kept, resized.begin());
    bytes_ = std::move(resized);
  } else if (begin_ > 0) {
    std::memmove(bytes_.data(), kept.data(), kept.size());
  }
  begin_ = 0;
  end_ = kept.size();
  return std::span(bytes_).subspan(end_);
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
