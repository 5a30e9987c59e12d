// The commands that the schema declares: from their flags to JSON, and from the answer to text.

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string_view>
#include <system_error>

#include <fmt/format.h>

#include "base/split.hpp"
#include "cli/commands/commands.hpp"
#include "cli/views/views.hpp"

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
  const api::Parameter& key = shape.members.front();
  const api::Parameter& value = shape.members.back();
  const Error wrong{fmt::format("'{}' is not {}", text, shape.form)};
  const std::size_t equals = text.rfind('=');
  std::string_view left = equals == std::string_view::npos ? "" : text.substr(0, equals);
  const std::string_view right = text.substr(equals + 1);
  json::object pair;
  if (const std::size_t at = left.find('@');
      shape.members.size() > 2 && at != std::string_view::npos) {
    if (at + 1 == left.size()) return wrong;
    pair[shape.members[1].name] = left.substr(at + 1);
    left = left.substr(0, at);
  }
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

// "child=2,senior=1" is two pairs. Only a comma after a value parts them, since a name may hold
// one.
std::vector<std::string_view> split_pairs(const api::Parameter& shape, std::string_view text) {
  if (shape.members.back().type != Type::count) return {text};
  std::vector<std::string_view> pairs;
  std::size_t start = 0;
  for (std::size_t end = text.find(','); end != std::string_view::npos;
       end = text.find(',', end + 1)) {
    const std::string_view pair = text.substr(start, end - start);
    if (pair.find('=') == std::string_view::npos) continue;
    pairs.push_back(trim(pair));
    start = end + 1;
  }
  pairs.push_back(trim(text.substr(start)));
  return pairs;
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

// For a field that is an array or a map. Values are left for api::invoke to judge.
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
      for (const std::string_view part : split_pairs(field, text)) {
        USHER_TRY_LET(pair, parse_pair(field, part));
        values.push_back(std::move(pair));
      }
    } else {
      values.emplace_back(text);
    }
  }
  return json::value(std::move(values));
}

constexpr std::size_t kMaxFileBytes = std::size_t{128} << 20;

std::string_view placeholder(const api::Parameter& field) {
  switch (field.type) {
    case Type::id:
    case Type::new_id:
      return "UUID";
    case Type::duration:
      return "DURATION";
    case Type::time:
      return "TIME";
    case Type::amount:
      return "AMOUNT";
    case Type::count:
      return "N";
    case Type::boolean:
      return "";
    case Type::seats:
      return "A-1,A-2";
    case Type::map:
      return "KEY=VALUE";
    case Type::pairs:
    case Type::items:
      return field.form;
    default:
      return "TEXT";
  }
}

Flag flag_of(const api::Parameter& field) {
  const bool positional = field.use == api::Use::subject || field.use == api::Use::optional_subject;
  std::string name(field.flag.empty() ? field.name : field.flag);
  for (char& letter : name) {
    if (positional) letter = static_cast<char>(std::toupper(letter));
    if (letter == '_') letter = '-';
  }
  const bool takes_none =
      field.type == Type::pairs && field.members.back().use == api::Use::nullable;
  return {.name = positional ? name : "--" + name,
          .value = std::string(positional ? "" : placeholder(field)),
          .help = std::string(field.help) + (takes_none ? "; =none removes one" : ""),
          .required = field.must_be_given(),
          .repeatable = field.type == Type::names || field.type == Type::seats ||
                        field.type == Type::pairs || field.type == Type::map ||
                        field.type == Type::items};
}

Flag opposite_flag_of(const api::Parameter& field) {
  return {.name = fmt::format("--{}", field.opposite), .help = "Undo " + flag_of(field).name};
}

Result<std::string> read_document(const std::string& path) {
  const auto failed = [&] {
    return Error{fmt::format("cannot read {}: {}", path, std::generic_category().message(errno))};
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) return failed();
  std::string text;
  std::array<char, 65536> chunk{};
  while (std::feof(file.get()) == 0) {
    text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (std::ferror(file.get()) != 0) return failed();
    if (text.size() > kMaxFileBytes) {
      return Error{fmt::format("{} is larger than {} MiB", path, kMaxFileBytes >> 20)};
    }
  }
  return text;
}

CommandResult outcome_of(const api::Problem& problem, client::Client& client) {
  if (!problem.failure) return Error{problem.message};
  return CommandResult::failed(problem.failure->name(), problem.message,
                               CommandResult(*problem.failure).code, problem.facts,
                               view_facts(problem.facts, client));
}

CommandResult run_operation(const api::Endpoint& endpoint, const Arguments& arguments) {
  USHER_TRY_LET(options, client_options(arguments));
  if (endpoint.timeout && !arguments.has("--timeout")) options.timeout = *endpoint.timeout;
  USHER_TRY_LET(input, json_arguments(endpoint, arguments));
  client::Client client(options);
  const api::Response response = api::invoke(endpoint, client, input);
  if (!response) return outcome_of(response.error(), client);
  CommandResult outcome = CommandResult::done(
      *response, arguments.has("--json") ? "" : view(endpoint.words, *response, client));
  if (const json::value* warnings = response->if_contains("warnings")) {
    for (const json::value& one : warnings->as_array())
      outcome.warnings.emplace_back(one.as_string());
  }
  return outcome;
}

}  // namespace

Result<json::object> json_arguments(const api::Endpoint& endpoint, const Arguments& arguments) {
  json::object input;
  for (const api::Parameter& field : endpoint.parameters) {
    const Flag flag = flag_of(field);
    if (!field.opposite.empty()) {
      const std::string opposite = opposite_flag_of(field).name;
      if (arguments.has(opposite)) input[field.name] = false;
      if (arguments.has(opposite) && arguments.has(flag.name)) {
        return Error{fmt::format("give {} or {}, but not both", flag.name, opposite)};
      }
    }
    if (!arguments.has(flag.name)) continue;
    if (flag.repeatable) {
      Result<json::value> values = parse_repeated_flag(field, arguments.all(flag.name));
      if (!values) return Error{fmt::format("{}: {}", flag.name, values.error().message)};
      input[field.name] = *std::move(values);
    } else if (field.type == Type::count) {
      USHER_TRY(arguments.read(flag.name, store(input[field.name].emplace_uint64())));
    } else if (field.type == Type::boolean) {
      input[field.name] = true;
    } else if (field.type == Type::document) {
      USHER_TRY_LET(content, read_document(arguments.text(flag.name)));
      input[field.name] = content;
      input[fmt::format("{}_name", field.name)] = arguments.text(flag.name);
    } else {
      input[field.name] = arguments.text(flag.name);
    }
  }
  return input;
}

Command client_command(const api::Endpoint& endpoint) {
  Flags flags;
  flags.reserve(endpoint.parameters.size());
  for (const api::Parameter& field : endpoint.parameters) {
    flags.push_back(flag_of(field));
    if (!field.opposite.empty()) flags.push_back(opposite_flag_of(field));
  }
  return {std::string(endpoint.words), std::string(endpoint.summary),
          with_server_flags(std::move(flags)),
          [row = &endpoint](const Arguments& arguments) { return run_operation(*row, arguments); }};
}

}  // namespace usher::cli
