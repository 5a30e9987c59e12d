#include "cli/views.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>
#include <utility>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "api/slots/slot_times.hpp"
#include "api/zoned_time.hpp"
#include "base/money.hpp"
#include "base/split.hpp"
#include "cli/hall_drawing.hpp"
#include "cli/room_views.hpp"

namespace usher::cli {
namespace {

namespace json = boost::json;
using TextRows = std::vector<std::vector<std::string>>;

// The columns of listings whose entries have too many fields for one line.
std::vector<std::string_view> chosen_columns(std::string_view list) {
  static const std::map<std::string_view, std::string_view> kColumns{
      {"showings", "name,showing,title,starts_at,state,free,locked,sold,blocked"},
      {"orders", "order,state,buyer,total,currency,items"},
      {"refunds", "refund,payment,order,amount,currency,reason,settled_at"},
      {"stages", "category,opens_at"},
      {"allocations", "name,opens_at,closes_at,capacity,free,locked,sold"},
      {"seats", "id,section,row,number,category,kind"},
      {"rooms", "room,title,venue,zone,plan,first_date,last_date"},
      {"tickets", "code,showing,seat,area,price,scanned_at"}};
  const auto found = kColumns.find(list);
  return found == kColumns.end() ? std::vector<std::string_view>() : split(found->second, ',');
}

std::string plain_text(const json::value& value) {
  if (value.is_null()) return {};
  if (value.is_string()) return std::string(value.get_string());
  if (value.is_double()) return fmt::format("{:g}", value.get_double());
  if (value.is_primitive()) return json::serialize(value);
  std::vector<std::string> parts;
  if (value.is_array()) {
    for (const json::value& element : value.get_array()) parts.push_back(plain_text(element));
    return fmt::to_string(fmt::join(parts, ", "));
  }
  for (const auto& field : value.get_object()) parts.push_back(plain_text(field.value()));
  return fmt::to_string(fmt::join(parts, " "));
}

bool is_wait(std::string_view key) { return key == "estimated_wait_ms" || key == "retry_after_ms"; }

// Rounded up to the second, and from ten minutes on to the minute.
std::string wait_text(Duration wait) {
  if (wait == Duration::zero()) return {};
  if (wait < std::chrono::minutes(10))
    return format_duration(std::chrono::ceil<std::chrono::seconds>(wait));
  return format_duration(std::chrono::ceil<std::chrono::minutes>(wait));
}

// Empty if there is nothing to say. Times are local where the object has a zone.
std::string field_text(const json::object& fields, std::string_view key) {
  const json::value* value = fields.if_contains(key);
  if (value == nullptr || key == "plan_id") return {};
  std::string text = plain_text(*value);
  if (key == "split") return text == "true" ? "yes: the seats are not all side by side" : "";
  if (is_wait(key)) return wait_text(Duration(value->to_number<std::int64_t>()));
  if (key.ends_with("_percent") && value->is_double())
    return fmt::format("{:.1f}%", value->get_double());
  if (key == "currency" && text == kNoCurrency) return {};
  if (key.ends_with("_at") && fields.contains("zone")) {
    const Result<Instant> time = api::parse_time(text, "");
    if (time) return api::format_local_time(*time, field_text(fields, "zone"));
  }
  return text;
}

std::string label_of(std::string_view key) {
  static const std::map<std::string_view, std::string_view> kShortLabels{
      {"cancellations", "cancelled"}, {"cancellation_percent", "rate"},
      {"no_shows", "no-shows"},       {"open_seat_slots", "open"},
      {"used_seat_slots", "used"},    {"utilisation_percent", "utilisation"}};
  if (const auto found = kShortLabels.find(key); found != kShortLabels.end()) key = found->second;
  std::string label(key.ends_with("_at") || is_wait(key) ? key.substr(0, key.size() - 3) : key);
  std::ranges::replace(label, '_', ' ');
  return label;
}

std::string aligned(const TextRows& rows, std::string_view indent = "") {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(row.size());
    for (std::size_t at = 0; at < row.size(); ++at) {
      widths[at] = std::max(widths[at], display_width(row[at]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line(indent);
    for (std::size_t at = 0; at < row.size(); ++at)
      line += fmt::format("{:{}}", row[at], widths[at] + 2);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string table_of(std::string_view list, const json::array& entries, std::string_view indent) {
  std::vector<std::string_view> columns = chosen_columns(list);
  if (columns.empty()) {
    for (const json::value& entry : entries) {
      for (const auto& field : entry.as_object()) {
        const std::string_view key = field.key();
        if (std::ranges::count(columns, key) == 0) columns.push_back(key);
      }
    }
  }
  std::erase_if(columns, [&](std::string_view key) {
    return std::ranges::all_of(entries, [&](const json::value& entry) {
      return field_text(entry.as_object(), key).empty();
    });
  });
  TextRows rows(1);
  for (const std::string_view key : columns) {
    for (char& letter : rows[0].emplace_back(label_of(key)))
      letter = static_cast<char>(std::toupper(letter));
  }
  for (const json::value& entry : entries) {
    auto& row = rows.emplace_back();
    for (const std::string_view key : columns) row.push_back(field_text(entry.as_object(), key));
  }
  return aligned(rows, indent);
}

std::string view_listing(const json::object& page) {
  const auto& list = *page.begin();
  const std::string_view name = list.key();
  const json::array& entries = list.value().as_array();
  const std::string next = field_text(page, "next");
  std::string text = entries.empty() ? fmt::format("No {}.\n", name) : table_of(name, entries, "");
  if (next.empty()) return text;
  text += fmt::format("\nFor more, add --after '{}'\n", next);
  const auto is_slot = [](const json::value& entry) {
    return api::parse_slot_name(field_text(entry.as_object(), "name")).has_value();
  };
  if (std::ranges::any_of(entries, is_slot)) {
    text += "For fewer slots, give --room ROOM --date DATE, or --no-slots\n";
  }
  return text;
}

Terminal output_terminal() {
  Terminal terminal;
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return terminal;
  if (size.ws_col > 0) terminal.columns = size.ws_col;
  const char* no_colour = std::getenv("NO_COLOR");
  terminal.colour = no_colour == nullptr || *no_colour == '\0';
  return terminal;
}

std::string view_map(const json::object& map, client::Client& client) {
  std::vector<msg::SeatState> states;
  for (const json::value& seat : map.at("seats").as_array()) {
    states.push_back(*msg::enum_named<msg::SeatState>(seat.at("state").as_string()));
  }
  std::string text =
      fmt::format("{}: {} free, {} locked, {} sold, {} blocked\n", field_text(map, "showing"),
                  field_text(map, "free"), field_text(map, "locked"), field_text(map, "sold"),
                  field_text(map, "blocked"));
  // Naming the seats has put the plan in the client's cache.
  const auto plan = client.plan(map.at("plan_id").to_number<std::uint32_t>());
  if (plan && !states.empty())
    text += '\n' + draw_hall((*plan)->layout().seats, states, output_terminal());
  return text + view_fields({{"areas", map.at("areas")}});
}

// Leaves out what the state already says, and shows every time in the showing's zone.
void tidy_showing(json::object& showing) {
  showing["paused"] = nullptr;
  for (const char* key : {"priced_seats", "archive"}) {
    if (showing[key] == 0) showing[key] = nullptr;
  }
  const json::value zone = showing["zone"];
  for (const char* list : {"stages", "allocations"}) {
    if (!showing.contains(list)) continue;
    for (json::value& entry : showing[list].as_array()) entry.as_object()["zone"] = zone;
  }
}

// Nobody reads a line for each of a month's slots.
void shorten_long_list(json::object& result, std::string_view key) {
  constexpr std::size_t kMostLines = 24;
  const json::array& entries = result.at(key).as_array();
  if (entries.empty()) {
    result[key] = "none";
  } else if (entries.size() > kMostLines) {
    const auto name = [](const json::value& entry) {
      return plain_text(entry.as_object().begin()->value());
    };
    result[key] = fmt::format("{}, from {} to {}", entries.size(), name(entries.front()),
                              name(entries.back()));
  }
}

// Whoever stands in a room or at its door reads the clock on its wall.
void add_zone_of(const json::object& place, json::object& result, client::Client& client) {
  const auto showing = client.call(msg::GetShowing{field_text(place, "showing")});
  if (showing) result["zone"] = showing->zone;
}

void tidy_order(json::object& order, client::Client& client) {
  const json::array& items = order.at("items").as_array();
  const bool is_visit = order.at("state") == "no_show" || !order.at("checked_in_at").is_null() ||
                        !order.at("check_in_closes_at").is_null();
  if (is_visit && !items.empty()) add_zone_of(items.front().as_object(), order, client);
  // The tickets repeat the items, and an unpaid order has no sums to show.
  order["items"] = nullptr;
  if (field_text(order, "payment").empty()) order["paid"] = order["refunded"] = nullptr;
}

// The total becomes the table's last line.
void tidy_room_report(json::object& report) {
  json::object total{{"date", "total"}};
  total.insert(report.at("total").as_object().begin(), report.at("total").as_object().end());
  json::array& days = report.at("days").as_array();
  if (days.size() > 1) days.push_back(std::move(total));
  report["total"] = nullptr;
}

}  // namespace

std::string view_fields(const json::object& fields) {
  TextRows lines;
  std::string blocks;
  for (const auto& field : fields) {
    const std::string_view key = field.key();
    const json::array* list = field.value().if_array();
    if (list != nullptr && !list->empty() && list->front().is_object()) {
      blocks += fmt::format("\n{}\n{}", label_of(key), table_of(key, *list, "  "));
    } else if (const json::object* inner = field.value().if_object(); inner && key != "focus") {
      TextRows rows;
      for (const auto& entry : *inner) {
        const std::string text = field_text(*inner, entry.key());
        if (text.empty()) continue;
        std::string_view label = entry.key();
        for (const std::string_view line : split(text, '\n')) {
          rows.push_back({std::string(std::exchange(label, "")), std::string(line)});
        }
      }
      if (rows.empty()) continue;
      blocks += fmt::format("\n{}\n{}", label_of(key), aligned(rows, "  "));
    } else if (const std::string text = field_text(fields, key); !text.empty()) {
      lines.push_back({label_of(key), text});
    }
  }
  return aligned(lines) + blocks;
}

std::string view(std::string_view words, json::object result, client::Client& client) {
  if (words == "map") return view_map(result, client);
  if (words == "slots show") return view_room_day(result, output_terminal());
  if (words == "slots create") return view_created_slots(result);
  // Outcome prints these, on stderr.
  if (result.contains("warnings")) result["warnings"] = nullptr;
  if (const json::value* csv = result.if_contains("csv")) {
    // Standard output must hold nothing but the file.
    std::string text(csv->as_string());
    result.erase("csv");
    if (words.starts_with("report")) std::cerr << view_fields(result);
    return text;
  }
  if (result.contains("next") || words == "slots rooms") return view_listing(result);
  if (result.contains("stages")) tidy_showing(result);
  if (result.contains("tickets") && result.contains("items")) tidy_order(result, client);
  if (words == "scan") add_zone_of(result, result, client);
  if (words == "report room") tidy_room_report(result);
  if (words == "block" || words == "unblock") shorten_long_list(result, "showings");
  if (words == "showing archive") shorten_long_list(result, "archived");
  return view_fields(result);
}

}  // namespace usher::cli
