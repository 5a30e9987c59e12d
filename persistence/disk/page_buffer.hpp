#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/bytes.hpp"

namespace usher::persistence {

// Bytes that start at a page, which the device can take without a copy. They are zeros at first.
// It owns them, and belongs to one thread at a time.
class PageBuffer {
 public:
  static constexpr std::size_t kPageBytes = 4096;

  explicit PageBuffer(std::size_t size = 0)
      : pages_((size + kPageBytes - 1) / kPageBytes), size_(size) {}

  std::size_t size() const { return size_; }
  std::span<std::uint8_t> bytes() {
    return {reinterpret_cast<std::uint8_t*>(pages_.data()), size_};
  }
  ByteView bytes() const { return {reinterpret_cast<const std::uint8_t*>(pages_.data()), size_}; }

 private:
  struct alignas(kPageBytes) Page {
    std::array<std::uint8_t, kPageBytes> bytes;
  };

  std::vector<Page> pages_;
  std::size_t size_;
};

}  // namespace usher::persistence
