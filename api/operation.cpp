#include "api/operation.hpp"

#include <fmt/format.h>

#include "api/message_json.hpp"
#include "base/random.hpp"

namespace usher::api {
namespace {

void add_refusal_facts(client::Client& client, Problem& problem) {
  const msg::Refusal& refusal = problem.failure->facts;
  json::object& facts = problem.facts;
  // The refusal stands even if the plan cannot be fetched to name its seats.
  if (Response all = to_json(client, refusal)) {
    for (const auto& [key, value] : *all) {
      const bool absent = value.is_null() || value == "" || value == 0 || value == json::array();
      if (!absent && key != "message" && key != "plan_id") facts[key] = value;
    }
  }
  if (problem.failure->is(msg::Status::sold_out)) facts["available"] = refusal.available;
  if (!refusal.limit.empty()) facts["allowed"] = refusal.allowed;
}

}  // namespace

Problem unfinished(std::string_view done, const Problem& cause) {
  client::Failure failure = cause.failure.value_or(client::Failure{});
  if (failure.kind == client::Failure::Kind::not_done) {
    failure.kind = client::Failure::Kind::outcome_unknown;
  }
  failure.message = fmt::format("{}, but {}; repeat the command to go on", done, cause.message);
  failure.facts.message = failure.message;
  return failure;
}

const std::vector<Operation>& operations() {
  static const std::vector<Operation> kTable = [] {
    std::vector<Operation> table;
    for (const auto topic :
         {server_operations, cluster_operations, plan_operations, catalogue_operations,
          showing_operations, slot_operations, block_operations, order_operations,
          payment_operations, launch_operations, door_operations, event_operations,
          closing_operations, report_operations}) {
      for (Operation& row : topic()) table.push_back(std::move(row));
    }
    return table;
  }();
  return kTable;
}

Response invoke(const Operation& operation, client::Client& client, json::object arguments) {
  USHER_TRY(check_arguments(operation.fields, arguments));
  const auto new_id = std::ranges::find(operation.fields, Type::new_id, &Field::type);
  const bool has_new_id = new_id != operation.fields.end();
  if (has_new_id) arguments.emplace(new_id->name, to_string(SystemRandom().uuid()));

  const Input input(arguments);
  Response response = operation.handler(client, input);
  if (response || !response.error().failure) return response;
  Problem problem = response.error();
  if (problem.failure->kind == client::Failure::Kind::refused) {
    add_refusal_facts(client, problem);
  } else if (problem.failure->kind == client::Failure::Kind::outcome_unknown && has_new_id) {
    const std::string id = input.text(new_id->name);
    problem.facts[new_id->name] = id;
    problem.message += fmt::format("; to find out, repeat it with the {} id {}", new_id->name, id);
  }
  return problem;
}

}  // namespace usher::api
