#include "api/plans/words.hpp"

#include <algorithm>

namespace usher::api {

std::string joined_id(std::initializer_list<std::string_view> parts) {
  std::string id;
  for (const std::string_view part : parts) {
    if (!id.empty() && !part.empty()) id += '-';
    id += part;
  }
  std::erase(id, ',');
  return clean_name(id);
}

bool is_among(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    const std::string_view first = list.substr(0, list.find(' '));
    if (first == word) return true;
    list.remove_prefix(std::min(first.size() + 1, list.size()));
  }
  return false;
}

}  // namespace usher::api
