// A route: who may call it, what it takes, and what answers it.
//
// A group of routes is a function that returns them. It joins the table in web/route_table.cpp,
// or is passed to Gateway::start.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "web/message.hpp"
#include "web/settings.hpp"

namespace usher::web {

struct Caller {
  enum class Kind { anonymous, buyer, staff };

  Kind kind = Kind::anonymous;
  // A buyer's, from their token.
  std::string buyer;
  std::string device;
  std::string identity;
  std::string address;
  bool is_guest = false;
  // A member of staff's, as the engine gave it.
  msg::Role role = msg::Role::read;

  bool is_buyer() const { return kind == Kind::buyer; }
  bool is_staff() const { return kind == Kind::staff; }
};

// Who may call a route, beside staff who have its role.
enum class Audience {
  staff,
  // If the path has {order}, the handler runs only when that order is the buyer's.
  buyers,
  anyone,
  // Anyone, but the handler checks a signature and answers 401 if it is bad. Authorization is
  // ignored, the body is left unparsed, and only a 401 counts against the address's rate.
  signer,
};

// What a handler is given. It lasts until the handler returns.
struct Call {
  const Request& request;
  const Caller& caller;
  // From the path, the query and the JSON body. They have passed api::check_arguments.
  json::object arguments;
  // It has the token of a caller who is staff, and otherwise the gateway's own.
  client::Client& engine;
  const Settings& settings;

  api::Input input() const { return api::Input(arguments); }
};

struct Route {
  // The method and path, as in "GET /v1/orders/{order}". A part in braces is the field of that
  // name.
  std::string route;
  // The operation's id in /openapi.json, like "get_session".
  std::string name;
  std::string summary;
  Audience audience = Audience::staff;
  // The least role of a caller who is staff.
  msg::Role role = msg::Role::admin;
  // Their texts must outlive the gateway.
  std::vector<api::Field> fields;
  // If set, the only fields that callers other than staff may give, beside those in the path.
  std::optional<std::vector<std::string>> open_fields;
  // JSON Schemas: of a successful reply, and of a signer's body. See web/schema.hpp.
  json::object reply_schema;
  json::object body_schema;
  std::string reply_type = "application/json";
  // How long the engine may take, where that is longer than usual.
  std::optional<Duration> timeout;
  // It runs on any worker thread, and may block on the engine.
  std::function<Reply(Call&)> handler;
};

}  // namespace usher::web
