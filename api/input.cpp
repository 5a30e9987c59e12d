#include "api/input.hpp"

#include <unordered_map>

namespace usher::api {
namespace {

const Argument kAbsentArgument;

}  // namespace

// There are few arguments, and most names differ in length.
const Argument& Input::given(std::string_view name) const {
  for (const Argument& argument : arguments_) {
    if (argument.name == name && !argument.is_null) return argument;
  }
  return kAbsentArgument;
}

std::string Input::text(std::string_view name) const {
  const Argument& argument = given(name);
  return argument.text.empty() && argument.id != Uuid() ? to_string(argument.id)
                                                        : std::string(argument.text);
}

Duration Input::duration(std::string_view name) const {
  return has(name) ? *parse_duration(view(name)) : Duration();
}

std::vector<std::string> Input::texts(std::string_view name) const {
  const std::vector<std::string_view>& all = given(name).texts;
  return {all.begin(), all.end()};
}

std::vector<std::pair<std::string, std::string>> Input::map(std::string_view name) const {
  const std::vector<std::string_view>& parts = given(name).texts;
  std::vector<std::pair<std::string, std::string>> all;
  std::unordered_map<std::string_view, std::size_t> positions;
  for (std::size_t at = 0; at < parts.size(); at += 2) {
    const auto [position, is_new] = positions.try_emplace(parts[at], all.size());
    if (is_new) all.emplace_back(parts[at], "");
    all[position->second].second = parts[at + 1];
  }
  return all;
}

std::vector<Input> Input::items(std::string_view name) const {
  const std::vector<std::vector<Argument>>& all = given(name).items;
  return {all.begin(), all.end()};
}

}  // namespace usher::api
