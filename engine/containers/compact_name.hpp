// A name of which millions are kept. A view of it lasts until it is moved or destroyed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/bytes.hpp"
#include "engine/containers/compact_array.hpp"

namespace usher::engine {

// It takes `Inline` + 2 bytes, and an allocation if it is longer than `Inline`.
template <std::uint32_t Inline>
class CompactName {
 public:
  CompactName() = default;
  explicit CompactName(std::string_view text) : bytes_(text.size()) {
    copy_bytes(bytes_.begin(), text.data(), text.size());
  }

  std::string_view view() const { return {bytes_.begin(), bytes_.size()}; }
  operator std::string_view() const { return view(); }
  std::size_t heap_bytes() const { return bytes_.heap_bytes(); }

 private:
  CompactArray<char, Inline> bytes_;
};

}  // namespace usher::engine
