// A route: an endpoint of the catalogue, and what answers it.
//
// A group of routes is a function that returns them. It joins the table in
// web/dispatch/route_table.cpp, or is passed to Gateway::start.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/catalogue.hpp"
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

using api::Audience;

// What a handler is given. It lasts until the handler returns.
struct Call {
  const HttpRequest& request;
  const Caller& caller;
  // From the path, the query and the JSON body. They have passed api::check_arguments.
  json::object arguments;
  // It has the token of a caller who is staff, and otherwise the gateway's own.
  client::Client& engine;
  const WebSettings& settings;

  api::Input input() const { return api::Input(arguments); }
};

struct HttpRoute : api::Endpoint {
  // It runs on any worker thread, and may block on the engine.
  std::function<HttpReply(Call&)> handler;
};

}  // namespace usher::web
