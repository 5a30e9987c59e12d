#include "api/argument.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/time.hpp"

namespace usher::api {
namespace {

// Empty if it has none.
std::string_view fault_of_text(Type type, std::string_view text) {
  if (type == Type::document) return {};
  if (!is_utf8(text)) return "give UTF-8 text";
  return text.empty() && type != Type::seats ? "it is empty" : "";
}

}  // namespace

void Argument::set_text(std::string_view given) {
  const Type kind = type();
  if (kind == Type::count || kind == Type::boolean || kind == Type::map || takes_texts() ||
      takes_items()) {
    return refuse_kind();
  }
  if (const std::string_view why = fault_of_text(kind, given); !why.empty()) return refuse(why);
  text = given;
  if (kind == Type::id || kind == Type::new_id) {
    const Result<Uuid> parsed = parse_uuid(text);
    if (!parsed) return refuse(parsed.error().message);
    id = *parsed;
  } else if (kind == Type::duration) {
    const Result<Duration> duration = parse_duration(text);
    if (!duration) return refuse(duration.error().message);
    if (*duration == Duration::zero()) refuse("give more than no time");
  }
}

void Argument::set_count(std::uint32_t given) {
  if (type() != Type::count) return refuse_kind();
  count = given;
}

void Argument::set_flag(bool given) {
  if (type() != Type::boolean) return refuse_kind();
  flag = given;
}

void Argument::add_text(std::string_view given) {
  constexpr std::size_t kUsualTexts = 4;
  if (const std::string_view why = fault_of_text(type(), given); !why.empty()) return refuse(why);
  if (texts.empty()) texts.reserve(kUsualTexts);
  texts.push_back(given);
}

void Argument::add_entry(std::string_view key, std::string_view value) {
  if (key.empty() || !is_utf8(key)) return refuse("give keys of UTF-8 text, and not empty");
  if (!is_utf8(value)) return refuse(fmt::format("{}: give a string of UTF-8 text", key));
  texts.insert(texts.end(), {key, value});
}

void Argument::refuse(std::string_view why) {
  if (fault.empty()) fault = why;
}

void Argument::refuse_kind() {
  if (type() == Type::count) {
    return refuse(fmt::format("give a whole number from 0 to {}", UINT32_MAX));
  }
  if (type() == Type::boolean) return refuse("give true or false");
  if (type() == Type::map) return refuse("give an object");
  refuse(takes_texts() || takes_items() ? "give an array" : "give a string");
}

Argument* start_argument(Parameters parameters, std::string_view name,
                         std::vector<Argument>& arguments) {
  const Parameter* parameter = find_parameter(parameters, name);
  const auto earlier = std::ranges::find(arguments, parameter, &Argument::parameter);
  if (earlier != arguments.end()) {
    if (parameter == nullptr) return nullptr;
    arguments.erase(earlier);
  }
  Argument& argument = arguments.emplace_back();
  argument.name = parameter != nullptr ? parameter->name : name;
  argument.parameter = parameter;
  return parameter != nullptr ? &argument : nullptr;
}

}  // namespace usher::api
