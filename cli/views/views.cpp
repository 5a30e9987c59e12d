// The results that need more than view_fields.

#include "cli/views/views.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "api/json_text.hpp"
#include "base/names.hpp"
#include "cli/views/hall_drawing.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::cli {
namespace {

namespace json = boost::json;

std::string more_hint(std::string_view next) {
  return fmt::format("\nFor more, add --after '{}'\n", next);
}

std::string view_listing(const json::object& page) {
  const auto& list = *page.begin();
  const std::string_view name = list.key();
  const json::array& entries = list.value().as_array();
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  const std::string next = field_text(page, "next");
  std::string text = entries.empty() ? fmt::format("No {}.\n", words) : table_of(name, entries, "");
  if (const json::value* totals = page.if_contains("totals"))
    text += view_fields({{"totals", *totals}});
  if (next.empty()) return text;
  text += more_hint(next);
  const auto is_slot = [](const json::value& entry) {
    return api::parse_slot_name(field_text(entry.as_object(), "name")).has_value();
  };
  if (std::ranges::any_of(entries, is_slot)) {
    text += "For fewer slots, give --room ROOM --date DATE, or --no-slots\n";
  }
  return text;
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

// Whoever stands in a room or at its door reads the clock on its wall.
void add_zone_of(const json::object& place, json::object& result, client::Client& client) {
  const auto showing = client.call(msg::GetShowing{field_text(place, "showing")});
  if (showing) result["zone"] = showing->zone;
}

bool is_nothing(const json::value& amount) {
  return amount.as_string().find_first_of("123456789") == json::string::npos;
}

void tidy_order(json::object& order, client::Client& client) {
  const json::array& items = order.at("items").as_array();
  const bool is_visit = order.at("state") == "no_show" || !order.at("checked_in_at").is_null() ||
                        !order.at("check_in_closes_at").is_null();
  if (is_visit && !items.empty()) add_zone_of(items.front().as_object(), order, client);
  // The tickets repeat the items, and an unpaid order has no sums to show.
  order["items"] = nullptr;
  if (field_text(order, "payment").empty() && is_nothing(order.at("paid"))) {
    order["paid"] = order["refunded"] = nullptr;
  }
  if (is_nothing(order.at("to_pay")) || order.at("to_pay") == order.at("total")) {
    order["to_pay"] = nullptr;
  }
  for (const char* sum : {"fees", "credit", "passed_on"}) {
    if (is_nothing(order.at(sum))) order[sum] = nullptr;
  }
  if (order.at("counter") == false) order["counter"] = nullptr;
  if (!order.at("adjustments").as_array().empty()) return;
  for (json::value& ticket : order.at("tickets").as_array()) ticket.as_object().erase("share");
}

// Says in words what became of each ticket.
void tidy_refund(json::object& refund) {
  if (is_nothing(refund.at("kept"))) refund["kept"] = nullptr;
  for (json::value& entry : refund.at("tickets").as_array()) {
    json::object& ticket = entry.as_object();
    ticket["ticket"] = ticket.at("used") == true ? "taken back; it was used, so it stays off sale"
                       : ticket.at("taken") == true ? "taken back"
                                                    : "unchanged";
  }
}

// Gives the discount as `--off` takes it, and leaves out the limits that it does not have.
void tidy_voucher(json::object& voucher) {
  const auto share = voucher.at("off_share").to_number<double>();
  const bool has_amount = !is_nothing(voucher.at("off_amount"));
  std::string off = share > 0 ? fmt::format("{:g}%", share / 100) : "";
  if (has_amount) off = field_text(voucher, "off_amount") + ' ' + field_text(voucher, "currency");
  json::object shown{{"code", voucher.at("code")}, {"off", off}};
  for (const char* key : {"off_share", "off_amount", "currency"}) voucher[key] = nullptr;
  for (const char* limit : {"uses", "uses_per_buyer"}) {
    if (voucher.at(limit) == 0) voucher[limit] = nullptr;
  }
  shown.insert(voucher.begin(), voucher.end());
  voucher = std::move(shown);
}

// Standard output holds only the codes, one a line, ready for a mailing.
std::string view_codes(const json::object& batch) {
  std::cerr << view_fields({{"batch", batch.at("batch")}});
  std::string text;
  for (const json::value& code : batch.at("codes").as_array())
    text.append(code.as_string()) += '\n';
  return text;
}

std::string view_waitlist(json::object list) {
  const std::string next = field_text(list, "next");
  list["next"] = nullptr;
  return view_fields(list) + (next.empty() ? "" : more_hint(next));
}

// One line for each hall.
std::string view_venues(const json::object& result) {
  json::array halls;
  for (const json::value& venue : result.at("venues").as_array()) {
    for (const json::value& hall : venue.at("halls").as_array()) {
      json::object& line =
          halls.emplace_back(json::object{{"venue", venue.at("venue")}}).as_object();
      line.insert(hall.as_object().begin(), hall.as_object().end());
    }
  }
  return halls.empty() ? "No venues.\n" : table_of("halls", halls, "");
}

// A seat whose id is only a code is listed by where it is.
void name_places(json::array& orders) {
  for (json::value& order : orders) {
    std::map<std::string, std::string> places;
    for (const json::value& entry : order.at("tickets").as_array()) {
      const json::object& ticket = entry.as_object();
      if (!ticket.contains("number")) continue;
      const auto part = [&](const char* key) {
        return std::string_view(ticket.at(key).as_string());
      };
      places[std::string(part("seat"))] = joined_id({part("section"), part("row"), part("number")});
    }
    for (json::value& item : order.at("items").as_array()) {
      if (!item.as_object().contains("seats")) continue;
      for (json::value& seat : item.at("seats").as_array()) {
        const auto place = places.find(std::string(seat.as_string()));
        if (place != places.end()) seat = place->second;
      }
    }
  }
}

}  // namespace

Terminal output_terminal() {
  Terminal terminal;
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return terminal;
  if (size.ws_col > 0) terminal.columns = size.ws_col;
  const char* no_colour = std::getenv("NO_COLOR");
  terminal.colour = no_colour == nullptr || *no_colour == '\0';
  return terminal;
}

std::string_view string_at(const json::value& entry, std::string_view key) {
  return entry.at(key).as_string();
}

// Nobody reads a line for each of a month's slots.
void shorten_long_list(json::object& result, std::string_view key) {
  constexpr std::size_t kMostLines = 24;
  const json::array& entries = result.at(key).as_array();
  if (entries.empty()) {
    result[key] = "none";
  } else if (entries.size() > kMostLines) {
    const auto name = [](const json::value& entry) {
      return field_text(entry.as_object(), entry.as_object().begin()->key());
    };
    result[key] = fmt::format("{}, from {} to {}", entries.size(), name(entries.front()),
                              name(entries.back()));
  }
}

std::string view(std::string_view words, json::object result, client::Client& client) {
  if (words == "map") return view_map(result, client);
  if (auto text = view_room(words, result)) return *std::move(text);
  if (auto text = view_programme(words, result)) return *std::move(text);
  if (words == "voucher generate") return view_codes(result);
  if (words == "waitlist show") return view_waitlist(std::move(result));
  if (words == "voucher list") {
    for (json::value& voucher : result.at("vouchers").as_array()) tidy_voucher(voucher.as_object());
  } else if (words.starts_with("voucher")) {
    tidy_voucher(result);
  }
  if (words == "season list") {
    for (json::value& season : result.at("seasons").as_array()) {
      season.at("showings") = season.at("showings").as_array().size();
    }
  }
  if (words.starts_with("waitlist") && result.contains("state") &&
      result.at("state") != "waiting") {
    result["ahead"] = nullptr;
  }
  // CommandResult prints these, on stderr.
  if (result.contains("warnings")) result["warnings"] = nullptr;
  if (const json::value* csv = result.if_contains("csv")) {
    // Standard output must hold nothing but the file.
    std::string text(csv->as_string());
    result.erase("csv");
    if (words.starts_with("report")) std::cerr << view_fields(result);
    return text;
  }
  if (words == "order") tidy_history(result);
  if (words == "order" || words == "tickets") result.erase("showings");
  if (words == "scan" || words == "unscan") result.erase("place");
  if (words == "plan import") result.erase("layout");
  if (words == "venue list") return view_venues(result);
  if (words == "orders" || words == "report orders") name_places(result.at("orders").as_array());
  if (result.contains("next") || words == "slots rooms") return view_listing(result);
  if (result.contains("stages")) tidy_showing(result);
  if (result.contains("tickets") && result.contains("items")) tidy_order(result, client);
  if (result.contains("kept")) tidy_refund(result);
  if (words == "scan" || words == "unscan") add_zone_of(result, result, client);
  tidy_report(words, result);
  if (words == "block" || words == "unblock") {
    shorten_long_list(result, "showings");
    result["moved"] = nullptr;  // the warnings say it
    result["changed"] = result.at("changed") == true ? json::value() : json::value("nothing");
  }
  if (words == "showing archive") shorten_long_list(result, "archived");
  return view_fields(result);
}

std::string view_facts(json::object facts, client::Client& client) {
  // The message says these.
  facts.erase("faults");
  facts.erase("cause");
  if (field_text(facts, "limit") == "total") return {};
  if (facts.contains("scanned_at")) add_zone_of(facts, facts, client);
  return view_fields(facts);
}

}  // namespace usher::cli
