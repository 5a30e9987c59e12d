#include "base/name_index.hpp"

#include <algorithm>
#include <array>

#include "base/names.hpp"

namespace usher {
namespace {

std::uint32_t hash_of_key(const std::string& key) {
  return static_cast<std::uint32_t>(std::hash<std::string>()(key));
}

}  // namespace

NameIndex::NameIndex(std::size_t count, const NameAt& name_at) {
  entries_.reserve(count);
  for (std::uint32_t at = 0; at < count; ++at) {
    entries_.emplace_back(hash_of_key(folded(name_at(at))), at);
  }
  std::ranges::sort(entries_);
}

std::vector<std::uint32_t> NameIndex::find(std::string_view typed, const NameAt& name_at) const {
  const std::string clean = clean_name(typed);
  const std::string key = folded(clean);
  const std::uint32_t hash = hash_of_key(key);
  std::array<std::vector<std::uint32_t>, 3> by_likeness;
  auto entry = std::ranges::lower_bound(entries_, std::pair(hash, std::uint32_t{0}));
  for (std::size_t seen = 0;
       entry != entries_.end() && entry->first == hash && seen < kMostCandidates; ++entry, ++seen) {
    const std::string name = name_at(entry->second);
    if (folded(name) != key) continue;
    const std::size_t likeness = name == typed ? 0 : clean_name(name) == clean ? 1 : 2;
    by_likeness.at(likeness).push_back(entry->second);
  }
  for (std::vector<std::uint32_t>& found : by_likeness) {
    if (!found.empty()) return std::move(found);
  }
  return {};
}

}  // namespace usher
