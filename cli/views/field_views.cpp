#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "api/zoned_time.hpp"
#include "base/money.hpp"
#include "base/split.hpp"
#include "cli/views/hall_drawing.hpp"
// Any JSON result as lines and tables, going only by the names of its fields.
#include "cli/views/views.hpp"

namespace usher::cli {
namespace {

namespace json = boost::json;
using TextRows = std::vector<std::vector<std::string>>;

// The columns of listings whose entries have too many fields for one line.
std::vector<std::string_view> chosen_columns(std::string_view list) {
  static const std::map<std::string_view, std::string_view> kColumns{
      {"showings", "name,showing,title,starts_at,state,free,locked,sold,blocked"},
      {"orders", "order,state,buyer,total,currency,items,reference,refund_due"},
      {"plans", "name,seat_count,categories,areas"},
      {"vouchers", "code,off,allocation,presale,venue,showings,used,uses,until_at,revoked"},
      {"seasons", "name,venue,showings,prices,currency"},
      {"entries", "buyer,state,quantity,category,area,joined_at,order,expires_at"},
      {"refunds", "refund,payment,order,amount,currency,reason,buyer,for_showing,settled_at"},
      {"stages", "category,opens_at"},
      {"allocations", "name,opens_at,closes_at,then_public,capacity,free,locked,sold,seats"},
      {"seats", "id,section,row,number,category,kind"},
      {"rooms", "room,title,venue,zone,plan,first_date,last_date"},
      {"tickets",
       "code,showing,seat,section,row,number,area,type,price,fee,share,amount,ticket,scanned_at"}};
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

// Rounded up, the more coarsely the longer it is.
std::string wait_text(Duration wait) {
  const auto in = [&]<class Unit>(Unit) { return format_duration(std::chrono::ceil<Unit>(wait)); };
  if (wait == Duration::zero()) return {};
  if (wait < std::chrono::minutes(5)) return in(std::chrono::seconds());
  if (wait < std::chrono::hours(5)) return in(std::chrono::minutes());
  return wait < std::chrono::days(5) ? in(std::chrono::hours()) : in(std::chrono::days());
}

std::string label_of(std::string_view key) {
  static const std::map<std::string_view, std::string_view> kShortLabels{
      {"cancellations", "cancelled"},
      {"attendance_percent", "attendance"},
      {"occupancy_percent", "occupancy"},
      {"cancellation_percent", "rate"},
      {"no_shows", "no-shows"},
      {"open_seat_slots", "open"},
      {"plan_match", "seats matched in this dry run, which changed nothing"},
      {"used_seat_slots", "used"},
      {"utilisation_percent", "utilisation"}};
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

}  // namespace

std::string field_text(const json::object& fields, std::string_view key) {
  const json::value* value = fields.if_contains(key);
  if (value == nullptr || key == "plan_id") return {};
  std::string text = plain_text(*value);
  if (key == "split") return text == "true" ? "yes: the seats are not all side by side" : "";
  if (is_wait(key)) return wait_text(Duration(value->to_number<std::int64_t>()));
  if (key.ends_with("_percent") && value->is_double())
    return fmt::format("{:.1f}%", value->get_double());
  if (key == "allowed" && field_text(fields, "limit") == "time_per_day") {
    return format_duration(Duration(value->to_number<std::int64_t>()));
  }
  if (key == "presale" || key == "revoked" || key == "offer") return text == "true" ? "yes" : "";
  if (key == "exit") return text == "true" ? "yes" : "";
  if (key == "currency" && text == kNoCurrency) return {};
  if (key.ends_with("_at") && fields.contains("zone")) {
    const Result<Instant> time = api::parse_time(text, "");
    if (time) return api::format_local_time(*time, field_text(fields, "zone"));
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

}  // namespace usher::cli
