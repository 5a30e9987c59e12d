#include "web/dispatch/arguments.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/split.hpp"
#include "web/auth/keyed_hash.hpp"

namespace usher::web {
namespace {

// In memory. Only an admin can send a body that comes near it.
constexpr std::size_t kLargestJsonBytes = std::size_t{256} << 20;
constexpr std::size_t kLongestKeyBytes = 255;
// The most that one listing gives a caller who is not staff.
constexpr std::uint32_t kLongestOpenListing = 1000;

Result<void> read_texts(const api::UrlQuery& texts, api::ArgumentList& arguments) {
  for (const auto& [name, text] : texts) USHER_TRY(arguments.read_text(name, text));
  return {};
}

Result<void> read_query(const Match& match, api::ArgumentList& arguments) {
  USHER_TRY(match.query);
  return read_texts(*match.query, arguments);
}

bool has_json(const HttpRequest& request) {
  const std::string_view type = request.header("content-type");
  return is_keyword(trim(type.substr(0, type.find(';'))), "application/json");
}

Result<void, HttpReply> read_body(const HttpRequest& request, api::ArgumentList& arguments) {
  // Some libraries write a body that was not given as null.
  if (request.body.empty() || request.body == "null") return {};
  if (!has_json(request)) {
    return HttpReply::problem(415, "unsupported_media_type", "send Content-Type: application/json");
  }
  USHER_TRY(arguments.read_body(request.body, kLargestJsonBytes));
  return {};
}

Result<void, HttpReply> check_are_open(std::span<const api::Argument> arguments) {
  for (const api::Argument& argument : arguments) {
    // A name that is no parameter at all gets a better answer later.
    if (argument.parameter != nullptr && !argument.parameter->is_open) {
      return forbidden(fmt::format("only staff may give {}", argument.name));
    }
    for (const std::vector<api::Argument>& item : argument.items) USHER_TRY(check_are_open(item));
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
      call.arguments.set_text(name, value);
  };
  fill("buyer", call.caller.buyer);
  fill("device", call.caller.device);
  fill("identity", call.caller.identity);
  // A guest can take a new name for each guess at a voucher's code, so guesses need an address.
  const bool needs_address = call.caller.address.empty() && call.arguments.contains("voucher");
  fill("address", call.settings.count_addresses || needs_address
                      ? format_ip(subscriber_of(call.request.address))
                      : call.caller.address);
}

}  // namespace

Result<void, HttpReply> read_arguments(const HttpRequest& request, const Match& match,
                                       api::ArgumentList& arguments) {
  const HttpRoute& route = *match.route;
  if (route.method() == "GET") {
    USHER_TRY(read_query(match, arguments));
  } else if (const api::Parameter* file = document_parameter(route); file && !has_json(request)) {
    // A workbook cannot be a JSON string.
    USHER_TRY(read_query(match, arguments));
    USHER_TRY(arguments.read_text(file->name, request.body));
  } else if (route.audience != Audience::signer) {
    if (!match.query || !match.query->empty()) {
      return Error{"give the fields in a JSON body, not in the query"};
    }
    USHER_TRY(read_body(request, arguments));
  }
  USHER_TRY(read_texts(match.path_arguments, arguments));
  return {};
}

Result<void, HttpReply> confine_arguments(const HttpRoute& route, Call& call) {
  USHER_TRY(check_are_open(call.arguments.all()));
  if (call.input().count("limit") > kLongestOpenListing) {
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
  call.arguments.set_id(field->name, keyed_id(secret, text));
  return {};
}

}  // namespace usher::web
