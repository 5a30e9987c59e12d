#include "cli/commands/repeated_flags.hpp"

#include <cstdint>
#include <string_view>

#include <fmt/format.h>

#include "base/split.hpp"

namespace usher::cli {
namespace {

namespace json = boost::json;
using api::Type;

void add_seat_list(std::string_view text, json::array& seats) {
  if (trim(text).empty()) return;
  for (const std::string_view id : split(text, ',')) seats.emplace_back(id);
}

// "[SHOWING=]A-1,A-2", "[SHOWING=]best:COUNT" or "[SHOWING=]AREA:QUANTITY".
json::object parse_item(std::string_view text) {
  json::object item;
  if (const std::size_t equals = text.rfind('='); equals != std::string_view::npos) {
    item["showing"] = text.substr(0, equals);
    text.remove_prefix(equals + 1);
  }
  const std::size_t colon = text.rfind(':');
  const auto quantity = parse_number<std::uint64_t>(text.substr(colon + 1));
  if (quantity && text.substr(0, colon) == "best") {
    item["best"] = *quantity;
  } else if (colon != std::string_view::npos && quantity) {
    item["area"] = text.substr(0, colon);
    item["quantity"] = *quantity;
  } else {
    add_seat_list(text, item["seats"].emplace_array());
  }
  return item;
}

// Split at the last '=', since a name may hold one and an amount, a time or a count may not.
Result<json::object> parse_pair(const api::Parameter& shape, std::string_view text) {
  const api::Parameter& key = shape.members[0];
  const api::Parameter& value = shape.members[1];
  const Error wrong{fmt::format("'{}' is not {}", text, shape.form)};
  const std::size_t equals = text.rfind('=');
  const std::string_view left = equals == std::string_view::npos ? "" : text.substr(0, equals);
  const std::string_view right = text.substr(equals + 1);
  json::object pair;
  if (left.empty()) {
    if (key.must_be_given()) return wrong;
  } else if (key.type == Type::seats) {
    add_seat_list(left, pair[key.name].emplace_array());
  } else {
    pair[key.name] = left;
  }
  if (value.use == api::Use::nullable && right == "none") {
    pair[value.name] = nullptr;
  } else if (value.type == Type::count) {
    const auto count = parse_number<std::uint32_t>(right);
    if (!count) return wrong;
    pair[value.name] = *count;
  } else {
    pair[value.name] = right;
  }
  return pair;
}

// Split at the first '=', since a value such as a URL may hold more.
Result<json::value> parse_key_values(const std::vector<std::string>& texts) {
  json::object map;
  for (const std::string_view text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      return Error{fmt::format("'{}' is not KEY=VALUE", text)};
    }
    map[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return json::value(std::move(map));
}

}  // namespace

Result<json::value> parse_repeated_flag(const api::Parameter& field,
                                        const std::vector<std::string>& texts) {
  if (field.type == Type::map) return parse_key_values(texts);
  json::array values;
  for (const std::string& text : texts) {
    if (field.type == Type::seats) {
      add_seat_list(text, values);
    } else if (field.type == Type::items) {
      values.push_back(parse_item(text));
    } else if (field.type == Type::pairs) {
      Result<json::object> pair = parse_pair(field, text);
      USHER_TRY(pair);
      values.push_back(*std::move(pair));
    } else {
      values.emplace_back(text);
    }
  }
  return json::value(std::move(values));
}

}  // namespace usher::cli
