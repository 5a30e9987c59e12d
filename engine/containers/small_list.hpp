// A list that owns its elements. Pointers to them last until it grows, is moved or is destroyed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <utility>

namespace usher::engine {

// A vector whose first `Inline` elements need no allocation. Every decision about an order holds
// some, so making and moving one must cost a few instructions; Boost's small_vector takes over 100.
template <class T, std::uint32_t Inline>
class SmallList {
 public:
  using value_type = T;

  // NOLINTNEXTLINE(modernize-use-equals-default): that would zero the storage.
  SmallList() {}
  SmallList(std::initializer_list<T> values) { assign(values.begin(), values.end()); }
  SmallList(const SmallList& other) { assign(other.begin(), other.end()); }
  SmallList(SmallList&& other) noexcept { take_from(other); }
  SmallList& operator=(const SmallList& other) {
    if (this != &other) assign(other.begin(), other.end());
    return *this;
  }
  SmallList& operator=(SmallList&& other) noexcept {
    if (this == &other) return *this;
    release();
    take_from(other);
    return *this;
  }
  ~SmallList() { release(); }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t at) { return data_[at]; }
  const T& operator[](std::size_t at) const { return data_[at]; }
  const T& front() const { return data_[0]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  // No argument may refer into the list.
  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    if (size_ == capacity_) grow();
    T* added = new (static_cast<void*>(data_ + size_)) T{std::forward<Arguments>(arguments)...};
    ++size_;
    return *added;
  }
  void push_back(T value) { emplace_back(std::move(value)); }
  void assign(auto first, auto last) {
    clear();
    for (; first != last; ++first) emplace_back(*first);
  }
  void erase(T* element) {
    std::move(element + 1, end(), element);
    std::destroy_at(data_ + --size_);
  }
  void clear() { std::destroy_n(data_, std::exchange(size_, 0)); }

 private:
  T* inline_data() { return reinterpret_cast<T*>(storage_); }

  void release() {
    std::destroy_n(data_, size_);
    if (capacity_ > Inline) std::allocator<T>().deallocate(data_, capacity_);
  }

  // This list must hold nothing that needs releasing.
  void take_from(SmallList& other) {
    size_ = other.size_;
    capacity_ = std::exchange(other.capacity_, Inline);
    data_ = inline_data();
    if (capacity_ > Inline) {
      data_ = std::exchange(other.data_, other.inline_data());
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      // With a fixed bound this is a few moves, and no call of memcpy.
      for (std::uint32_t at = 0; at < Inline; ++at) {
        if (at == size_) break;
        std::memcpy(storage_ + at * sizeof(T), other.storage_ + at * sizeof(T), sizeof(T));
      }
    } else {
      std::uninitialized_move_n(other.data_, size_, data_);
      std::destroy_n(other.data_, size_);
    }
    other.size_ = 0;
  }

  [[gnu::noinline]] void grow() {
    const std::uint32_t capacity = capacity_ * 2;
    T* larger = std::allocator<T>().allocate(capacity);
    std::uninitialized_move_n(data_, size_, larger);
    release();
    data_ = larger;
    capacity_ = capacity;
  }

  T* data_ = inline_data();
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = Inline;
  alignas(T) std::byte storage_[Inline * sizeof(T)];
};

}  // namespace usher::engine
