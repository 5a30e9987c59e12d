#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "base/check.hpp"

namespace usher::engine {

// Names a T in its slab. Handles differ from run to run: none may reach the disk or the wire.
template <class T>
struct Handle {
  static constexpr std::uint32_t kNone = UINT32_MAX;
  std::uint32_t index = kNone;

  explicit operator bool() const { return index != kNone; }
  bool operator==(const Handle&) const = default;
};

// Storage that grows by one small chunk at a time, so it never stalls and never moves an element.
template <class T>
class Slab {
 public:
  // The new element is default-constructed.
  Handle<T> allocate() {
    if (!free_.empty()) {
      const Handle<T> handle = free_.back();
      free_.pop_back();
      return handle;
    }
    USHER_CHECK(used_ < Handle<T>::kNone);
    if (used_ % kChunkSize == 0) chunks_.push_back(std::make_unique<Chunk>());
    return {used_++};
  }

  void free(Handle<T> handle) {
    (*this)[handle] = T();
    free_.push_back(handle);
  }

  T& operator[](Handle<T> handle) {
    USHER_CHECK(handle.index < used_);
    return (*chunks_[handle.index / kChunkSize])[handle.index % kChunkSize];
  }
  const T& operator[](Handle<T> handle) const { return (*const_cast<Slab*>(this))[handle]; }

  std::size_t size() const { return used_ - free_.size(); }

 private:
  // A chunk just fits 14 KiB, the largest size to which jemalloc adds no padding.
  static constexpr std::uint32_t kChunkSize = (14 << 10) / sizeof(T);
  using Chunk = std::array<T, kChunkSize>;

  std::vector<std::unique_ptr<Chunk>> chunks_;
  std::deque<Handle<T>> free_;
  std::uint32_t used_ = 0;
};

}  // namespace usher::engine
