// An order's history, in words.

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "cli/views/views.hpp"

namespace usher::cli {
namespace {

namespace json = boost::json;

std::string in_words(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string places_in(const json::object& entry, std::string_view list) {
  constexpr std::size_t kMostNamed = 8;
  const json::value* tickets = entry.if_contains(list);
  if (tickets == nullptr) return {};
  if (tickets->as_array().size() > kMostNamed)
    return fmt::format("{} tickets", tickets->as_array().size());
  std::vector<std::string> places;
  for (const json::value& ticket : tickets->as_array())
    places.push_back(field_text(ticket.as_object(), "seat") +
                     field_text(ticket.as_object(), "area"));
  return fmt::to_string(fmt::join(places, " "));
}

std::string details_of(const json::object& entry) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view label, const std::string& text) {
    if (!text.empty()) parts.push_back(std::string(label) + text);
  };
  if (entry.contains("amount"))
    add(field_text(entry, "amount"), fmt::format(" {}", field_text(entry, "currency")));
  add("", places_in(entry, "tickets"));
  add("now ", places_in(entry, "new_tickets"));
  for (const char* key : {"reason", "end_reason", "refund_state"})
    add("", in_words(field_text(entry, key)));
  for (const char* key : {"payment", "method", "till", "gate", "other_order", "to", "by"})
    add(in_words(key) + ' ', field_text(entry, key));
  if (entry.contains("undone")) add("", "undone later");
  if (entry.contains("to_payer")) add("", "to the buyer who paid");
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

void tidy_history(json::object& order) {
  const json::array& showings = order.at("showings").as_array();
  const json::value zone = showings.empty() ? json::value("UTC") : showings.front().at("zone");
  for (json::value& entry : order.at("history").as_array()) {
    const json::object& told = entry.as_object();
    entry = json::object{
        {"time", field_text({{"occurred_at", told.at("at")}, {"zone", zone}}, "occurred_at")},
        {"event", in_words(field_text(told, "kind"))},
        {"details", details_of(told)}};
  }
  order["history_cut"] =
      order.at("history_cut") == true ? json::value("older entries are missing") : json::value();
}

}  // namespace usher::cli
