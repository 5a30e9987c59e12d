#include "web/dispatch/arguments.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "api/json_text.hpp"
#include "base/split.hpp"
#include "web/auth/keyed_hash.hpp"

namespace usher::web {
namespace {

constexpr std::size_t kDeepestJson = 8;
// In memory. Only an admin can send a body that comes near it.
constexpr std::size_t kLargestJsonBytes = std::size_t{256} << 20;
constexpr std::size_t kLongestKeyBytes = 255;
// The most that one listing gives a caller who is not staff.
constexpr std::uint32_t kLongestOpenListing = 1000;

// Gives text from the address its field's type. What does not convert is left for
// api::check_arguments to refuse.
Result<void> add_text(const HttpRoute& route, std::string_view name, std::string_view text,
                      json::object& arguments) {
  using api::Type;
  const api::Parameter* field = api::find_parameter(route.parameters, name);
  const Type type = field != nullptr ? field->type : Type::text;
  if (type == Type::names || type == Type::seats) {
    json::value& list = arguments[name];
    (list.is_array() ? list.get_array() : list.emplace_array()).emplace_back(text);
    return {};
  }
  if (const std::size_t equals = text.find('='); type == Type::map && equals < text.size()) {
    json::value& map = arguments[name];
    (map.is_object() ? map.get_object() : map.emplace_object())[text.substr(0, equals)] =
        text.substr(equals + 1);
    return {};
  }
  if (arguments.contains(name)) return Error{fmt::format("{} is given twice", name)};
  const std::optional<std::uint32_t> number = parse_number<std::uint32_t>(text);
  if (type == Type::count && number) {
    arguments[name] = *number;
  } else if (type == Type::boolean && (text == "true" || text == "false")) {
    arguments[name] = text == "true";
  } else {
    arguments[name] = text;
  }
  return {};
}

Result<void> add_texts(const HttpRoute& route, const Result<api::UrlQuery>& texts,
                       json::object& arguments) {
  USHER_TRY(texts);
  for (const auto& [name, text] : *texts) USHER_TRY(add_text(route, name, text, arguments));
  return {};
}

// Many libraries write null for a member that is not set. In a list it stays, and is refused: a
// seat that went missing must not make for a smaller order.
void drop_nulls(api::Parameters parameters, json::object& members) {
  for (auto member = members.begin(); member != members.end();) {
    const api::Parameter* known = api::find_parameter(parameters, member->key());
    json::value& value = member->value();
    if (value.is_null() && (known == nullptr || known->use != api::Use::nullable)) {
      member = members.erase(member);
      continue;
    }
    if (value.is_object()) drop_nulls({}, value.get_object());
    if (value.is_array() && known != nullptr) {
      for (json::value& element : value.get_array()) {
        if (element.is_object()) drop_nulls(known->members, element.get_object());
      }
    }
    ++member;
  }
}

bool has_json(const HttpRequest& request) {
  const std::string_view type = request.header("content-type");
  return is_keyword(trim(type.substr(0, type.find(';'))), "application/json");
}

Result<json::object, HttpReply> parse_body(const HttpRequest& request) {
  if (request.body.empty()) return json::object();
  if (!has_json(request)) {
    return HttpReply::problem(415, "unsupported_media_type", "send Content-Type: application/json");
  }
  json::parse_options options;
  options.max_depth = kDeepestJson;
  auto body = api::parse_json(request.body, options, kLargestJsonBytes);
  if (!body) return Error{"the body is not JSON that we take: " + body.error().message};
  if (body->is_null()) return json::object();
  if (!body->is_object()) return Error{"the body must be a JSON object"};
  return std::move(body->get_object());
}

Result<void, HttpReply> check_are_open(api::Parameters parameters, const json::object& arguments) {
  for (const auto& argument : arguments) {
    const api::Parameter* known = api::find_parameter(parameters, argument.key());
    // A name that is no parameter at all gets a better answer later.
    if (known == nullptr) continue;
    if (!known->is_open) return forbidden(fmt::format("only staff may give {}", known->name));
    if (!argument.value().is_array()) continue;
    for (const json::value& item : argument.value().get_array()) {
      if (item.is_object()) USHER_TRY(check_are_open(known->members, item.get_object()));
    }
  }
  return {};
}

// The one that a body other than JSON stands for, or null. The others are then in the query.
const api::Parameter* document_parameter(const HttpRoute& route) {
  const auto found =
      std::ranges::find(route.parameters, api::Type::document, &api::Parameter::type);
  return found == route.parameters.end() ? nullptr : &*found;
}

void describe_buyer(const HttpRoute& route, Call& call) {
  const auto fill = [&](std::string_view name, const std::string& value) {
    if (!value.empty() && api::find_parameter(route.parameters, name) != nullptr)
      call.arguments[name] = value;
  };
  fill("buyer", call.caller.buyer);
  fill("device", call.caller.device);
  fill("identity", call.caller.identity);
  fill("address", call.settings.count_addresses ? format_ip(subscriber_of(call.request.address))
                                                : call.caller.address);
}

}  // namespace

Result<json::object, HttpReply> read_arguments(const HttpRequest& request, const Match& match) {
  const HttpRoute& route = *match.route;
  json::object arguments;
  if (route.method() == "GET") {
    USHER_TRY(add_texts(route, match.query, arguments));
  } else if (const api::Parameter* file = document_parameter(route); file && !has_json(request)) {
    // A workbook cannot be a JSON string.
    USHER_TRY(add_texts(route, match.query, arguments));
    USHER_TRY(add_text(route, file->name, request.body, arguments));
  } else if (route.audience != Audience::signer) {
    if (!match.query || !match.query->empty()) {
      return Error{"give the fields in a JSON body, not in the query"};
    }
    USHER_TRY_LET(body, parse_body(request));
    arguments = std::move(body);
    drop_nulls(route.parameters, arguments);
  }
  for (const auto& [name, text] : match.path_arguments)
    USHER_TRY(add_text(route, name, text, arguments));
  return arguments;
}

Result<void, HttpReply> confine_arguments(const HttpRoute& route, Call& call) {
  USHER_TRY(check_are_open(route.parameters, call.arguments));
  const json::value* limit = call.arguments.if_contains("limit");
  if (limit != nullptr && limit->is_number() && limit->to_number<double>() > kLongestOpenListing) {
    return Error{fmt::format("limit: give at most {}, and go on with after", kLongestOpenListing)};
  }
  if (route.audience == Audience::buyers) describe_buyer(route, call);
  return {};
}

Result<void> apply_idempotency_key(const HttpRoute& route, std::string_view secret, Call& call) {
  std::string_view key = call.request.header("idempotency-key");
  // Settling has a `change` id too, though none is made up for it.
  const auto field = std::ranges::find_if(route.parameters, [](const api::Parameter& one) {
    return one.type == api::Type::new_id || one.name == "change";
  });
  if (key.empty() || field == route.parameters.end() || call.arguments.contains(field->name)) {
    return {};
  }
  // The specification puts it in quotes, and most clients do not.
  if (key.size() > 2 && key.starts_with('"') && key.ends_with('"'))
    key = key.substr(1, key.size() - 2);
  if (key.size() > kLongestKeyBytes) {
    return Error{fmt::format("Idempotency-Key: give at most {} characters", kLongestKeyBytes)};
  }
  // No name holds a line break, and no text that signs a token does either.
  std::string text(field->name);
  text.append("\n").append(call.caller.buyer).append("\n").append(key);
  call.arguments[field->name] = to_string(keyed_id(secret, text));
  return {};
}

}  // namespace usher::web
