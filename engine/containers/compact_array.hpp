// A small array that owns its elements. Pointers to them last until it is moved or destroyed.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "base/check.hpp"
#include "engine/containers/heap_bytes.hpp"

namespace usher::engine {

// An array whose size is set when it is made. Up to Inline elements live in the object itself, at
// a cost of two bytes; a SmallList would add 16 to each of several fields of every order.
template <class T, std::uint32_t Inline>
class CompactArray {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) * Inline >= sizeof(void*));

 public:
  CompactArray() = default;
  explicit CompactArray(std::size_t size) : size_(static_cast<std::uint16_t>(size)) {
    USHER_CHECK(size <= UINT16_MAX);
    if (size_ > Inline) {
      const T* heap = new T[size_]();
      std::memcpy(static_cast<void*>(storage_.data()), static_cast<const void*>(&heap),
                  sizeof(void*));
    }
  }
  explicit CompactArray(std::span<const T> values) : CompactArray(values.size()) {
    std::ranges::copy(values, begin());
  }
  CompactArray(CompactArray&& other) noexcept
      : storage_(other.storage_), size_(std::exchange(other.size_, 0)) {}
  CompactArray& operator=(CompactArray&& other) noexcept {
    std::swap(size_, other.size_);
    std::swap(storage_, other.storage_);
    return *this;
  }
  ~CompactArray() {
    if (size_ > Inline) delete[] begin();
  }

  std::size_t size() const { return size_; }
  std::size_t heap_bytes() const {
    return size_ > Inline ? engine::heap_bytes(size_ * sizeof(T)) : 0;
  }
  T* begin() {
    if (size_ <= Inline) return storage_.data();
    T* heap = nullptr;
    std::memcpy(static_cast<void*>(&heap), storage_.data(), sizeof(void*));
    return heap;
  }
  T* end() { return begin() + size_; }
  const T* begin() const { return const_cast<CompactArray*>(this)->begin(); }
  const T* end() const { return begin() + size_; }
  T& operator[](std::size_t at) { return begin()[at]; }
  const T& operator[](std::size_t at) const { return begin()[at]; }

 private:
  // The elements, or the bytes of a pointer to them. A union would force 8-byte alignment.
  std::array<T, Inline> storage_{};
  // Last, so that an owner can put small fields into the padding after it.
  std::uint16_t size_ = 0;
};

}  // namespace usher::engine
