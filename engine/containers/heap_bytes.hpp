// What things take from the heap, for counting memory without asking the allocator.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <string>
#include <vector>

namespace usher::engine {

// An allocation of that size: jemalloc has four sizes to each doubling, at least 16 bytes apart.
constexpr std::size_t heap_bytes(std::size_t size) {
  const std::size_t step = std::max<std::size_t>(std::bit_floor(size) / 4, 16);
  return (size + step - 1) & ~(step - 1);
}

inline std::size_t heap_bytes(const std::string& text) {
  return text.capacity() <= std::string().capacity() ? 0 : heap_bytes(text.capacity() + 1);
}

// Without what its elements have on the heap.
template <class T>
std::size_t heap_bytes(const std::vector<T>& list) {
  return heap_bytes(list.capacity() * sizeof(T));
}

// One element of a std::map or a std::set.
template <class Tree>
inline constexpr std::size_t kNodeBytes =
    heap_bytes(4 * sizeof(void*) + sizeof(typename Tree::value_type));

}  // namespace usher::engine
