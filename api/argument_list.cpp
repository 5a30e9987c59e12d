#include "api/argument_list.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "base/check.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

Result<void> check_all(Parameters parameters, std::span<const Argument> arguments) {
  for (const Argument& argument : arguments) {
    if (argument.parameter == nullptr) {
      return Error{fmt::format("there is no argument '{}'", argument.name)};
    }
    for (const std::vector<Argument>& item : argument.items) {
      const Result<void> checked = check_all(argument.parameter->members, item);
      if (!checked) return Error{fmt::format("{}: {}", argument.name, checked.error().message)};
    }
    if (!argument.fault.empty()) return Error{fmt::format("{}: {}", argument.name, argument.fault)};
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.must_be_given() &&
        std::ranges::count(arguments, &parameter, &Argument::parameter) == 0) {
      return Error{fmt::format("{} is required", parameter.name)};
    }
  }
  return {};
}

void append_key(std::span<const Argument> arguments, std::string& key) {
  const auto out = std::back_inserter(key);
  for (const Argument& one : arguments) {
    fmt::format_to(out, "({} {:d}{:d} {} {} {}:{}", one.name, one.is_null, one.flag, one.count,
                   to_string(one.id), one.text.size(), one.text);
    for (const std::string_view text : one.texts) fmt::format_to(out, " {}:{}", text.size(), text);
    for (const std::vector<Argument>& item : one.items) append_key(item, key += '[');
    key += ')';
  }
}

}  // namespace

ArgumentList::ArgumentList(Parameters parameters) : parameters_(parameters) {
  constexpr std::size_t kUsualArguments = 7;
  arguments_.reserve(std::min(parameters.size(), kUsualArguments));
}

Result<void> ArgumentList::read_text(std::string_view name, std::string_view text) {
  const auto earlier = std::ranges::find(arguments_, name, &Argument::name);
  const bool is_repeated = earlier != arguments_.end();
  Argument* argument = is_repeated ? &*earlier : start_argument(parameters_, name, arguments_);
  if (argument == nullptr || argument->parameter == nullptr) return {};

  const Type type = argument->type();
  const std::size_t equals = type == Type::map ? text.find('=') : std::string_view::npos;
  const std::optional<std::uint32_t> count =
      type == Type::count ? parse_number<std::uint32_t>(text) : std::nullopt;
  if (argument->takes_texts()) {
    argument->add_text(text);
  } else if (equals != std::string_view::npos) {
    argument->add_entry(text.substr(0, equals), text.substr(equals + 1));
  } else if (is_repeated) {
    return Error{fmt::format("{} is given twice", name)};
  } else if (count) {
    argument->set_count(*count);
  } else if (type == Type::boolean && (text == "true" || text == "false")) {
    argument->set_flag(text == "true");
  } else {
    argument->set_text(text);
  }
  return {};
}

void ArgumentList::set_text(std::string_view name, std::string text) {
  replace(name).set_text(keep(std::move(text)));
}

void ArgumentList::set_id(std::string_view name, const Uuid& id) {
  Argument& argument = replace(name);
  USHER_CHECK(argument.type() == Type::id || argument.type() == Type::new_id);
  argument.id = id;
}

Argument& ArgumentList::replace(std::string_view name) {
  Argument* argument = start_argument(parameters_, name, arguments_);
  USHER_CHECK(argument != nullptr);
  return *argument;
}

Result<void> ArgumentList::check() const { return check_all(parameters_, arguments_); }

const Argument* ArgumentList::find(std::string_view name) const {
  const auto found = std::ranges::find(arguments_, name, &Argument::name);
  return found == arguments_.end() ? nullptr : &*found;
}

std::string ArgumentList::key() const {
  std::string text;
  append_key(arguments_, text);
  return text;
}

}  // namespace usher::api
