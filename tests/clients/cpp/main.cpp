// The C++ client's adapter: see ../README.md.

#include <chrono>
#include <iostream>
#include <map>

#include "client/cpp/event_feed.hpp"
#include "schemas/cpp/codec.hpp"
#include "tests/clients/cpp/load.hpp"
#include "tests/clients/cpp/values.hpp"

namespace usher::adapter {
namespace {

using client::Client;
using client::Failure;

template <std::size_t... Index>
msg::Operation operation_named(std::string_view name, std::index_sequence<Index...>) {
  msg::Operation operation;
  const bool is_known =
      ((msg::operation_info(Index + 1).name == name && (operation.emplace<Index + 1>(), true)) ||
       ...);
  if (!is_known) throw std::runtime_error(fmt::format("no operation is named {}", name));
  return operation;
}

msg::Operation read_call(Client& client, const json::object& call) {
  auto operation = operation_named(call.at("operation").as_string(),
                                   std::make_index_sequence<msg::kOperationTypes - 1>());
  std::visit(
      [&]<class Op>(Op& request) {
        if constexpr (msg::TableField<Op>) {
          RequestReader{&client}.read_table(call.at("request"), request);
        }
      },
      operation);
  return operation;
}

json::object write_failure(Client& client, const Failure& failure) {
  if (failure.kind == Failure::Kind::refused) {
    return {{"refused", failure.name()}, {"facts", AnswerWriter{&client}.write(failure.facts)}};
  }
  const bool is_unknown = failure.kind == Failure::Kind::outcome_unknown;
  return {{"failed", is_unknown ? "outcome_unknown" : "not_done"}, {"message", failure.message}};
}

json::object write_outcome(Client& client, const client::Outcome& outcome) {
  if (!outcome) return write_failure(client, outcome.error());
  json::object result;
  std::visit(
      [&]<class Answer>(const Answer& answer) {
        if constexpr (msg::TableField<Answer>) {
          result["answer"] = AnswerWriter{&client}.write(answer);
        }
      },
      *outcome);
  return result;
}

json::array pipeline(Client& client, const json::array& calls) {
  std::vector<msg::Operation> operations;
  for (const auto& call : calls) operations.push_back(read_call(client, call.as_object()));
  json::array outcomes;
  for (const auto& outcome : client.call_all(std::move(operations))) {
    outcomes.push_back(write_outcome(client, outcome));
  }
  return outcomes;
}

json::object call(Client& client, const json::object& command) {
  return pipeline(client, json::array(1, command)).at(0).as_object();
}

// This client has no iterator, so its callers turn the pages.
json::object list(Client& client, json::object command) {
  json::array items;
  for (;;) {
    json::object outcome = call(client, command);
    if (!outcome.contains("answer")) return outcome;
    const auto& page = outcome["answer"].as_object();
    for (const auto& item : page.begin()->value().as_array()) items.push_back(item);
    if (text_at(page, "next").empty()) return {{"items", items}};
    command["request"].as_object()["after"] = page.at("next");
  }
}

json::object events(Client& client, const json::object& command) {
  client::EventFeed feed(client, text_at(command, "after"));
  json::array given;
  while (given.size() < command.at("count").to_number<std::size_t>()) {
    if (const auto event = must(feed.next(std::chrono::seconds(10)))) {
      given.push_back(AnswerWriter{&client}.write(*event));
    }
  }
  return {{"events", given}, {"cursor", feed.cursor()}};
}

json::object load(client::Options options, const json::object& command) {
  using Names = std::vector<std::string>;
  const Load wanted{json::value_to<Names>(command.at("showings")),
                    json::value_to<Names>(command.at("seats")), text_at(command, "buyer"),
                    command.at("window").to_number<std::size_t>()};
  options.max_in_flight = wanted.window;
  Client client(std::move(options));
  const auto start = std::chrono::steady_clock::now();
  const LoadResult done = must(run_load(client, wanted));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  json::array failures;
  for (const auto& failure : done.failures) failures.push_back(write_failure(client, failure));
  const auto locked = done.orders.size() - std::ranges::count(done.orders, Uuid{});
  json::object result{{"seconds", elapsed.count()}, {"locked", locked}, {"failures", failures}};
  if (command.contains("report")) {
    auto& orders = result["orders"].emplace_array();
    for (const Uuid& order : done.orders) {
      orders.push_back(order.is_nil() ? json::value() : json::value(to_string(order)));
    }
  }
  return result;
}

client::Options read_options(const json::object& command) {
  client::Options options{.token = text_at(command, "token"),
                          .timeout = Duration(command.at("timeout_ms").as_int64()),
                          .plans = std::make_shared<client::PlanCache>()};
  for (const auto& server : command.at("servers").as_array()) {
    options.addresses.push_back(must(client::parse_address(server.as_string())));
  }
  if (command.contains("tls_ca")) {
    options.tls = must(TlsContext::for_client(text_at(command, "tls_ca")));
  }
  if (const auto* timeout = command.if_contains("connect_timeout_ms")) {
    options.connect_timeout = Duration(timeout->as_int64());
  }
  return options;
}

struct Opened {
  explicit Opened(client::Options given) : options(std::move(given)), client(options) {}
  // A load needs a client with another window.
  client::Options options;
  Client client;
};

json::object run(std::map<std::string, Opened>& clients, const json::object& command) {
  const std::string what = text_at(command, "do");
  const std::string name = text_at(command, "client");
  if (what == "open" || what == "close") {
    clients.erase(name);
    if (what == "open") clients.emplace(name, read_options(command));
    return {};
  }
  auto& [options, client] = clients.at(name);
  try {
    if (what == "call") return call(client, command);
    if (what == "pipeline") return {{"outcomes", pipeline(client, command.at("calls").as_array())}};
    if (what == "list") return list(client, command);
    if (what == "events") return events(client, command);
    if (what == "load") return load(options, command);
  } catch (const Failed& failed) {
    return write_failure(client, failed.failure);
  } catch (const std::invalid_argument& error) {
    return {{"failed", "invalid"}, {"message", error.what()}};
  }
  throw std::runtime_error("no command is named " + what);
}

}  // namespace
}  // namespace usher::adapter

// NOLINTNEXTLINE(bugprone-exception-escape): only if it cannot report another.
int main() {
  namespace json = boost::json;
  std::ios::sync_with_stdio(false);
  std::map<std::string, usher::adapter::Opened> clients;
  for (std::string line; std::getline(std::cin, line);) {
    json::object result;
    try {
      result = usher::adapter::run(clients, json::parse(line).as_object());
    } catch (const std::exception& error) {
      result["broken"] = error.what();
    }
    std::cout << json::serialize(result) << '\n' << std::flush;
  }
}
