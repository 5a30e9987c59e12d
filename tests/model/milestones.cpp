#include "tests/model/milestones.hpp"

#include <boost/mp11/algorithm.hpp>
#include <fmt/format.h>

#include "engine/records/decision.hpp"
#include "engine/records/encoding.hpp"

namespace usher::model {
namespace {

std::string decision_milestone(const auto& decision) {
  return fmt::format("decision {}", decision.kType.name);
}

std::string route_milestone(std::string_view route) {
  return fmt::format("a seat limit stops a {}", route);
}

}  // namespace

std::vector<std::string> milestones_of(const Step& step) {
  std::vector<std::string> met;
  engine::Decision decision;
  for (engine::Reader reader(step.records); !reader.at_end();) {
    USHER_CHECK(engine::read_record(reader, decision).ok());
    met.push_back(std::visit([](const auto& kind) { return decision_milestone(kind); }, decision));
  }
  const auto* refusal = std::get_if<msg::Refusal>(&step.reply.body);
  if (!step.request || refusal == nullptr) return met;
  const msg::Operation& request = step.request->body;
  if (!refusal->limit.empty()) met.push_back("limit " + refusal->limit);
  if (find_by(kHolders, refusal->limit, [](const auto& each) { return each.first; }) != nullptr) {
    met.push_back(route_milestone(std::holds_alternative<msg::Swap>(request)   ? "swap"
                                  : std::holds_alternative<msg::Book>(request) ? "booking"
                                                                               : "lock"));
  }
  if (refusal->refund && refusal->refund->reason == msg::RefundReason::limit_exceeded) {
    met.push_back(route_milestone(std::holds_alternative<msg::Sell>(request) ? "late payment"
                                                                             : "paid booking"));
  }
  return met;
}

std::set<std::string> all_decisions() {
  std::set<std::string> all;
  boost::mp11::mp_for_each<engine::Decision>(
      [&](const auto& kind) { all.insert(decision_milestone(kind)); });
  all.erase(decision_milestone(engine::PaymentForgotten{}));
  return all;
}

std::set<std::string> all_limits() {
  std::set<std::string> all;
  for (const std::string limit :
       {"seats_per_buyer", "seats_per_device", "seats_per_identity", "seats_per_address",
        "admit_per_second", "locks_per_second", "abandon_limit", "ban", "overload", "overlap",
        "time_per_day", "no_show_limit", "cancel_before"}) {
    all.insert("limit " + limit);
  }
  return all;
}

std::set<std::string> all_routes() {
  std::set<std::string> all;
  for (const char* route : {"lock", "booking", "paid booking", "swap", "late payment"}) {
    all.insert(route_milestone(route));
  }
  return all;
}

}  // namespace usher::model
