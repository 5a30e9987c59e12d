// A route: an endpoint of the catalogue, and what answers it. It is listed in
// web/routes/routes.cpp, or is passed to WebServer::start.
#pragma once

#include <functional>
#include <string>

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
  std::string_view method() const { return route.substr(0, route.find(' ')); }
  std::string_view path() const { return route.substr(route.find(' ') + 1); }

  // It runs on any worker thread, and may block on the engine.
  std::function<HttpReply(Call&)> handler;
};

}  // namespace usher::web
