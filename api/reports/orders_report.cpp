#include <map>

#include <fmt/format.h>

#include "api/message_json.hpp"
#include "api/reports/report.hpp"
#include "base/names.hpp"

namespace usher::api {
namespace {

// Like "gala=A-1,A-2; gala=floor:2", as --item takes them.
std::string items_in_one_cell(const json::array& items) {
  std::vector<std::string> parts;
  for (const json::value& value : items) {
    const json::object& item = value.as_object();
    std::string& part = parts.emplace_back(item.at("showing").as_string()) += '=';
    if (item.contains("area")) {
      part += fmt::format("{}:{}", std::string_view(item.at("area").as_string()),
                          item.at("quantity").to_number<std::uint32_t>());
      continue;
    }
    for (const json::value& seat : item.at("seats").as_array()) {
      part.append(seat.as_string()).push_back(',');
    }
    part.pop_back();
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

// Like "gala=Stalls-A-1; gala=Stalls-A-2", for the seats whose ids do not say where they are.
std::string seat_places_in_one_cell(const json::array& tickets) {
  std::vector<std::string> parts;
  for (const json::value& ticket : tickets) {
    if (!ticket.as_object().contains("number")) continue;
    const auto text = [&](const char* key) { return std::string_view(ticket.at(key).as_string()); };
    parts.push_back(fmt::format("{}={}", text("showing"),
                                joined_id({text("section"), text("row"), text("number")})));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

// Like "child=2,senior=1", as --types takes them.
std::string types_in_one_cell(const msg::Order& order) {
  std::map<std::string_view, std::size_t> counts;
  for (const msg::OrderItem& item : order.items) {
    for (const std::string& type : item.types) {
      if (!type.empty()) ++counts[type];
    }
  }
  std::string cell;
  for (const auto& [type, count] : counts) {
    cell += fmt::format("{}{}={}", cell.empty() ? "" : ",", type, count);
  }
  return cell;
}

}  // namespace

Response run_report_orders(client::Client& client, const Input& input) {
  // Taken first: a change during the export is then in the feed, and perhaps in the export too.
  USHER_TRY_LET(now, client.call(msg::ReadEvents{.from_now = true}));
  const std::string& cursor = now.next;
  ReportLines lines(
      input,
      {"order",          "state",  "version",     "created_at", "buyer",     "items",
       "refunded_items", "total",  "paid",        "refunded",   "currency",  "payment",
       "archived",       "cursor", "seat_places", "types",      "reference", "voucher",
       "season",         "fees",   "from_order",  "credit",     "passed_on", "given_back_items"});
  JsonText* const out = input.output();
  const auto add_order = [&](const msg::Order& order, bool archived) -> Walked {
    USHER_TRY_LET(line, to_json(client, order));
    line["archived"] = archived;
    if (lines.is_csv()) {
      for (const char* key : {"items", "refunded_items", "given_back_items"}) {
        if (line.contains(key)) line.at(key) = items_in_one_cell(line.at(key).as_array());
      }
      line["cursor"] = cursor;
      line["types"] = types_in_one_cell(order);
      line["seat_places"] = seat_places_in_one_cell(line.at("tickets").as_array());
    }
    lines.add(std::move(line));
    return out != nullptr ? lines.pass_on(*out) : Walked();
  };
  USHER_TRY_LET(showings, read_reported_showings(client, input));
  json::object report{{"cursor", cursor}};
  if (out != nullptr) lines.begin(*out, "orders", report);
  USHER_TRY(for_each_order(client, showings, add_order));
  if (out != nullptr) {
    std::move(lines).end(*out);
    return json::object();
  }
  std::move(lines).finish("orders", report);
  return report;
}

}  // namespace usher::api
