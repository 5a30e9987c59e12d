#include "api/plans/words.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "base/names.hpp"

namespace usher::api {

bool is_among(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    const std::string_view first = list.substr(0, list.find(' '));
    if (first == word) return true;
    list.remove_prefix(std::min(first.size() + 1, list.size()));
  }
  return false;
}

Result<std::size_t> pick_one(const std::vector<std::string>& names, const std::string& pick,
                             std::string_view kind) {
  if (names.empty()) return Error{fmt::format("has no {}", kind)};
  if (pick.empty() && names.size() == 1) return std::size_t{0};
  const auto name_at = [&](std::uint32_t at) { return names[at]; };
  const std::vector<std::uint32_t> found = NameIndex(names.size(), name_at).find(pick, name_at);
  if (!pick.empty() && found.size() == 1) return std::size_t{found.front()};
  constexpr std::size_t kShown = 50;
  const std::span shown(names.data(), std::min(names.size(), kShown));
  return Error{fmt::format("has the {} '{:.80}': {} with --pick NAME", kind,
                           fmt::join(shown, "', '"),
                           pick.empty() ? "choose one" : "name exactly one of them")};
}

}  // namespace usher::api
