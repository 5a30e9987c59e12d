#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace usher {

// Finds names by what people type for them. It keeps eight bytes for each name, and no text.
class NameIndex {
 public:
  // Gives the name that has this number. It must be the same in every call.
  using NameAt = std::function<std::string(std::uint32_t)>;
  // More than so many names are never compared.
  static constexpr std::size_t kMostCandidates = 16;

  NameIndex() = default;
  NameIndex(std::size_t count, const NameAt& name_at);

  // The numbers of the names that are spelt as typed; or else of those that are the same but for
  // width, composition and spaces; or else of those that are the same when folded.
  std::vector<std::uint32_t> find(std::string_view typed, const NameAt& name_at) const;

 private:
  // The hash of each folded name, and its number. Sorted.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> entries_;
};

}  // namespace usher
