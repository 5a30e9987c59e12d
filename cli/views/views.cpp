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
#include "api/slots/slot_times.hpp"
#include "base/names.hpp"
#include "cli/views/hall_drawing.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::cli {
namespace {

namespace json = boost::json;

std::string_view string_at(const json::value& entry, std::string_view key) {
  return entry.at(key).as_string();
}

// A slot that takes no bookings has no free seats to speak of.
std::string free_seats_text(const json::value& slot) {
  const std::string_view state = string_at(slot, "state");
  const bool is_on_sale = state == "selling" || state == "sold_out";
  return is_on_sale ? api::json_text(slot.at("free")) : "-";
}

// Like "08:00 to 10:00 ended", for each run of slots that are not on sale.
std::string slots_off_sale(const json::array& slots) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < slots.size(); first = ++last) {
    const std::string_view state = string_at(slots[first], "state");
    while (last + 1 < slots.size() && string_at(slots[last + 1], "state") == state) ++last;
    if (free_seats_text(slots[first]) != "-") continue;
    text += string_at(slots[first], "time");
    if (last != first) text += fmt::format(" to {}", string_at(slots[last], "time"));
    text += fmt::format(": {}\n", state);
  }
  return text;
}

// A line for each seat and a column for each slot, in several bands if the terminal is too narrow.
std::string view_room_day(const json::object& day, const Terminal& terminal) {
  const json::array& slots = day.at("slots").as_array();
  const json::array& seats = day.at("seats").as_array();
  std::size_t label_width = std::string_view("free").size();
  for (const auto& seat : seats) {
    label_width = std::max(label_width, display_width(string_at(seat, "id")));
  }
  std::size_t cell_width = 0;
  for (const auto& slot : slots) {
    cell_width = std::max(
        {cell_width, string_at(slot, "time").size() + 1, free_seats_text(slot).size() + 1});
  }
  const std::size_t room_for_cells = terminal.columns - std::min(terminal.columns, label_width);
  const std::size_t band =
      std::max<std::size_t>(1, room_for_cells / std::max<std::size_t>(cell_width, 1));

  std::string text = fmt::format("{} on {} ({})\n", std::string_view(day.at("room").as_string()),
                                 std::string_view(day.at("date").as_string()),
                                 std::string_view(day.at("zone").as_string()));
  for (std::size_t first = 0; first < slots.size(); first += band) {
    const auto add_line = [&](std::string_view label,
                              const std::function<std::string(std::size_t)>& cell) {
      std::string line = fmt::format("{:{}}", label, label_width);
      for (std::size_t at = first; at < std::min(first + band, slots.size()); ++at)
        line += cell(at);
      text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    };
    const auto padded = [&](std::string_view cell) {
      return fmt::format("{:>{}}", cell, cell_width);
    };
    text += '\n';
    add_line("", [&](std::size_t at) { return padded(string_at(slots[at], "time")); });
    for (const auto& seat : seats) {
      add_line(string_at(seat, "id"), [&](std::size_t at) {
        const json::string* name = seat.at("states").at(at).if_string();
        const auto state = name != nullptr ? msg::enum_named<msg::SeatState>(*name) : std::nullopt;
        // A glyph in colour is longer than it looks, so it is padded by hand.
        return std::string(cell_width - 1, ' ') + (state ? state_glyph(*state, terminal) : " ");
      });
    }
    add_line("free", [&](std::size_t at) { return padded(free_seats_text(slots[at])); });
  }
  return text + state_legend(terminal) + slots_off_sale(slots);
}

std::string view_created_slots(const json::object& result) {
  const json::array& showings = result.at("showings").as_array();
  std::string text;
  const auto add_line = [&](std::string_view label, const auto& value) {
    text += fmt::format("{:10}{}\n", label, value);
  };
  add_line("added", api::json_text(result.at("added")));
  if (result.at("reopened") != 0) add_line("reopened", api::json_text(result.at("reopened")));
  add_line("existing", api::json_text(result.at("existing")));
  if (const std::size_t closed = result.at("closed").as_array().size()) add_line("closed", closed);
  if (showings.empty()) return text;
  add_line("first", string_at(showings.front(), "name"));
  add_line("last", string_at(showings.back(), "name"));
  return text;
}

std::string more_hint(std::string_view next) {
  return fmt::format("\nFor more, add --after '{}'\n", next);
}

std::string view_listing(const json::object& page) {
  const auto& list = *page.begin();
  const std::string_view name = list.key();
  const json::array& entries = list.value().as_array();
  const std::string next = field_text(page, "next");
  std::string text = entries.empty() ? fmt::format("No {}.\n", name) : table_of(name, entries, "");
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
      return field_text(entry.as_object(), entry.as_object().begin()->key());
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

// Leaves out the counts that only some venues ever have.
void tidy_sales_report(json::object& report) {
  for (const char* count : {"handed_over", "given_back"}) {
    const auto has_any = [&](const json::value& total) { return total.at(count) != 0; };
    if (std::ranges::any_of(report.at("totals").as_array(), has_any)) continue;
    for (const char* list : {"lines", "totals"}) {
      for (json::value& line : report.at(list).as_array()) line.at(count) = nullptr;
    }
  }
}

// A day's payments are read by the clock of its zone.
void tidy_payments_report(json::object& report) {
  for (json::value& line : report.at("lines").as_array()) {
    json::value& time = line.at("occurred_at");
    time = field_text({{"occurred_at", time}, {"zone", report.at("zone")}}, "occurred_at");
  }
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

// The total becomes the table's last line.
void tidy_room_report(json::object& report) {
  json::object total{{"date", "total"}};
  total.insert(report.at("total").as_object().begin(), report.at("total").as_object().end());
  json::array& days = report.at("days").as_array();
  if (days.size() > 1) days.push_back(std::move(total));
  report["total"] = nullptr;
}

}  // namespace

std::string view(std::string_view words, json::object result, client::Client& client) {
  if (words == "map") return view_map(result, client);
  if (words == "slots show") return view_room_day(result, output_terminal());
  if (words == "slots create") return view_created_slots(result);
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
  if (words.starts_with("waitlist") && result.at("state") != "waiting") {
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
  if (words == "orders" || words == "report orders") name_places(result.at("orders").as_array());
  if (result.contains("next") || words == "slots rooms") return view_listing(result);
  if (result.contains("stages")) tidy_showing(result);
  if (result.contains("tickets") && result.contains("items")) tidy_order(result, client);
  if (result.contains("kept")) tidy_refund(result);
  if (words == "scan" || words == "unscan") add_zone_of(result, result, client);
  if (words == "report payments") tidy_payments_report(result);
  if (words == "report sales") tidy_sales_report(result);
  if (words == "report room") tidy_room_report(result);
  if (words == "block" || words == "unblock") {
    shorten_long_list(result, "showings");
    result["moved"] = nullptr;  // the warnings say it
  }
  if (words == "slots cancel") shorten_long_list(result, "cancelled");
  if (words == "showing archive") shorten_long_list(result, "archived");
  return view_fields(result);
}

std::string view_facts(json::object facts, client::Client& client) {
  if (facts.contains("scanned_at")) add_zone_of(facts, facts, client);
  return view_fields(facts);
}

}  // namespace usher::cli
