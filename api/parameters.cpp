#include "api/parameters.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"

namespace usher::api {
namespace {

Result<void> check_string(Type type, const json::value& value) {
  if (!value.is_string()) return Error{"give a string"};
  const std::string_view text = value.get_string();
  if (type == Type::document) return {};
  if (!is_utf8(text)) return Error{"give UTF-8 text"};
  if (text.empty() && type != Type::seats) return Error{"it is empty"};
  if (type == Type::id || type == Type::new_id) USHER_TRY(parse_uuid(text));
  if (type == Type::duration) {
    USHER_TRY_LET(duration, parse_duration(text));
    if (duration == Duration::zero()) return Error{"give more than no time"};
  }
  return {};
}

Result<void> check_objects(Parameters members, const json::value& value) {
  if (!value.is_array()) return Error{"give an array"};
  for (const json::value& element : value.get_array()) {
    if (!element.is_object()) return Error{"give an array of objects"};
    USHER_TRY(check_arguments(members, element.get_object()));
  }
  return {};
}

Result<void> check_text_map(const json::value& value) {
  if (!value.is_object()) return Error{"give an object"};
  for (const auto& entry : value.get_object()) {
    const std::string_view key = entry.key();
    if (key.empty() || !is_utf8(key)) return Error{"give keys of UTF-8 text, and not empty"};
    if (!entry.value().is_string() || !is_utf8(entry.value().get_string())) {
      return Error{fmt::format("{}: give a string of UTF-8 text", key)};
    }
  }
  return {};
}

Result<void> check_value(const Parameter& parameter, const json::value& value) {
  if (value.is_null() && parameter.use == Use::nullable) return {};
  const Type type = parameter.type;
  switch (type) {
    case Type::count: {
      json::error_code error;
      value.to_number<std::uint32_t>(error);
      if (error) return Error{fmt::format("give a whole number from 0 to {}", UINT32_MAX)};
      return {};
    }
    case Type::boolean:
      if (!value.is_bool()) return Error{"give true or false"};
      return {};
    case Type::names:
    case Type::seats:
      if (!value.is_array()) return Error{"give an array"};
      for (const json::value& element : value.get_array()) USHER_TRY(check_string(type, element));
      return {};
    case Type::pairs:
    case Type::items:
      return check_objects(parameter.members, value);
    case Type::map:
      return check_text_map(value);
    default:
      return check_string(type, value);
  }
}

// Null unless it is there, and not null. There are few arguments, and most names differ in length.
const json::value* given_value(const json::object& arguments, std::string_view name) {
  for (const json::key_value_pair& argument : arguments) {
    if (std::string_view(argument.key()) != name) continue;
    return argument.value().is_null() ? nullptr : &argument.value();
  }
  return nullptr;
}

}  // namespace

const Parameter* find_parameter(Parameters parameters, std::string_view name) {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

Result<void> check_arguments(Parameters parameters, const json::object& arguments) {
  for (const auto& argument : arguments) {
    const std::string_view name = argument.key();
    const Parameter* parameter = find_parameter(parameters, name);
    if (parameter == nullptr) return Error{fmt::format("there is no argument '{}'", name)};
    if (const Result<void> checked = check_value(*parameter, argument.value()); !checked) {
      return Error{fmt::format("{}: {}", name, checked.error().message)};
    }
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.must_be_given() && !arguments.contains(parameter.name)) {
      return Error{fmt::format("{} is required", parameter.name)};
    }
  }
  return {};
}

bool Input::has(std::string_view name) const { return given_value(*arguments_, name) != nullptr; }

std::string Input::text(std::string_view name) const { return std::string(view(name)); }

std::string_view Input::view(std::string_view name) const {
  const json::value* value = given_value(*arguments_, name);
  return value != nullptr ? std::string_view(value->as_string()) : std::string_view();
}

Uuid Input::id(std::string_view name) const { return has(name) ? *parse_uuid(view(name)) : Uuid(); }

Duration Input::duration(std::string_view name) const {
  return has(name) ? *parse_duration(view(name)) : Duration();
}

std::uint32_t Input::count(std::string_view name) const {
  return has(name) ? arguments_->at(name).to_number<std::uint32_t>() : 0;
}

bool Input::boolean(std::string_view name) const {
  return has(name) && arguments_->at(name).as_bool();
}

std::vector<std::string> Input::texts(std::string_view name) const {
  std::vector<std::string> all;
  if (!has(name)) return all;
  for (const json::value& one : arguments_->at(name).as_array()) all.emplace_back(one.as_string());
  return all;
}

std::vector<std::pair<std::string, std::string>> Input::map(std::string_view name) const {
  std::vector<std::pair<std::string, std::string>> all;
  if (!has(name)) return all;
  for (const auto& entry : arguments_->at(name).as_object()) {
    all.emplace_back(std::string_view(entry.key()), std::string_view(entry.value().as_string()));
  }
  return all;
}

std::vector<Input> Input::items(std::string_view name) const {
  std::vector<Input> all;
  if (!has(name)) return all;
  for (const json::value& one : arguments_->at(name).as_array()) all.emplace_back(one.as_object());
  return all;
}

}  // namespace usher::api
