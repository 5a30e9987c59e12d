// The operations as JSON. One table drives every front end, so handlers neither read files nor
// print.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include "api/fields.hpp"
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

struct Operation {
  // The command: "lock", "plan import".
  std::string_view words;
  std::string_view summary;
  // The method and path. A part in braces is the field of that name.
  std::string_view route;
  msg::Role role{};
  std::vector<Field> fields;
  Response (*handler)(client::Client&, const Input&) = nullptr;
  // How long a reply may take, where that is longer than a client's default.
  std::optional<Duration> timeout;
};

const std::vector<Operation>& operations();

// Checks the arguments against the operation's fields, and runs it.
Response invoke(const Operation& operation, client::Client& client, json::object arguments);

// The table's rows, by topic.
std::vector<Operation> server_operations();
std::vector<Operation> cluster_operations();
std::vector<Operation> plan_operations();
std::vector<Operation> catalogue_operations();
std::vector<Operation> showing_operations();
std::vector<Operation> slot_operations();
std::vector<Operation> block_operations();
std::vector<Operation> order_operations();
std::vector<Operation> payment_operations();
std::vector<Operation> launch_operations();
std::vector<Operation> door_operations();
std::vector<Operation> event_operations();
std::vector<Operation> closing_operations();
std::vector<Operation> report_operations();

}  // namespace usher::api
