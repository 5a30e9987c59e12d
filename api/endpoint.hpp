// The operations as JSON. The generated api/catalogue.hpp has a constant for each endpoint of the
// schema. They drive every front end, so handlers neither read files nor print. All of it is
// thread-safe, given a client for each thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include "api/input.hpp"
#include "client/cpp/client.hpp"

namespace usher::api {

// Why an operation has no result. The implicit constructors serve USHER_TRY.
struct Problem {
  Problem(const Error& error) : message(error.message) {}
  Problem(const client::Failure& cause) : message(cause.message), failure(cause) {}

  std::string message;
  // None if the arguments were bad.
  std::optional<client::Failure> failure;
  // What the caller needs to act: seats, a limit, a refund, the id to resend with.
  json::object facts;
};

using Response = Result<json::object, Problem>;

// For a failure after a part was `done`, when the caller must not be told that nothing was.
Problem unfinished(std::string_view done, const Problem& cause);

// Who may call an endpoint over HTTP, beside staff who have its role.
enum class Audience {
  staff,
  // If the path has {order}, only the buyer whose order that is.
  buyers,
  anyone,
  // Anyone, but the handler checks a signature and answers 401 if it is bad. Authorization is
  // ignored, the body is left unparsed, and only a 401 counts against the address's rate.
  signer,
};

struct Endpoint {
  // In OpenAPI.
  std::string_view id;
  // The command: "lock", "plan import". Empty for a route of the gateway alone.
  std::string_view words;
  std::string_view summary;
  // The method and path. A part in braces is the parameter of that name.
  std::string_view route;
  msg::Role role = msg::Role::admin;
  Audience audience = Audience::staff;
  Parameters parameters;
  // Null if the gateway answers it by itself.
  Response (*run)(client::Client&, const Input&) = nullptr;
  // How long a reply may take, where that is longer than a client's default.
  std::optional<Duration> timeout;
};

std::span<const Endpoint* const> all_endpoints();

// Checks the arguments against the endpoint's parameters, and runs it.
Response invoke(const Endpoint& endpoint, client::Client& client, const json::object& members);
// The same for arguments that have passed their check. See Input::output.
Response invoke_checked(const Endpoint& endpoint, client::Client& client, ArgumentList& arguments,
                        JsonText* output, Asker asker);

}  // namespace usher::api
