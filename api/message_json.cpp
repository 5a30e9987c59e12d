#include "api/message_json.hpp"

#include "client/cpp/seat_names.hpp"

namespace usher::api {

json::object JsonWriter::object(const msg::OrderItem& item) {
  json::object out{{"showing", item.showing}};
  if (item.area.empty()) {
    plan_id_ = item.plan_id;
    add(out, "seats", item.seats);
  } else {
    out["area"] = item.area;
    out["quantity"] = item.quantity;
  }
  return out;
}

void JsonWriter::add(json::object& out, std::string_view,
                     const std::optional<msg::Counts>& counts) {
  if (!counts) return;
  for (const auto& count : object(*counts)) out[count.key()] = count.value();
}

void JsonWriter::add(json::object& out, std::string_view name,
                     const std::vector<std::uint32_t>& seats) {
  json::array& ids = out[name].emplace_array();
  for (const std::uint32_t seat : seats) ids.emplace_back(seat_id(plan_id_, seat));
}

void JsonWriter::add(json::object& out, std::string_view name,
                     const std::vector<msg::Setting>& settings) {
  json::object& values = out[name].emplace_object();
  for (const msg::Setting& setting : settings) values[setting.key] = setting.value;
}

void JsonWriter::add_tickets(json::object& out, const msg::Order& order) {
  json::array& tickets = out["tickets"].emplace_array();
  for (const msg::OrderItem& item : order.items) {
    for (std::size_t at = 0; at < item.prices.size(); ++at) {
      json::object ticket{{"showing", item.showing}};
      if (at < item.seats.size()) {
        ticket["seat"] = seat_id(item.plan_id, item.seats[at]);
        add_seat_place(ticket, item.plan_id, item.seats[at]);
      } else {
        ticket["area"] = item.area;
      }
      add(ticket, "price", item.prices[at]);
      if (at < item.shares.size()) add(ticket, "share", item.shares[at]);
      tickets.push_back(std::move(ticket));
    }
  }
}

json::object JsonWriter::object(const msg::RefundedTicket& ticket) {
  json::object out{{"showing", ticket.showing}};
  if (ticket.area) out["area"] = area_name(ticket.plan_id, *ticket.area);
  for (const std::uint32_t seat : ticket.seats) {
    out["seat"] = seat_id(ticket.plan_id, seat);
    add_seat_place(out, ticket.plan_id, seat);
  }
  add(out, "price", ticket.price);
  add(out, "share", ticket.share);
  add(out, "amount", ticket.amount);
  out["taken"] = ticket.taken;
  out["used"] = ticket.used;
  return out;
}

void JsonWriter::show_reported_amount(json::object& out) {
  if (const json::value reported = out.at("reported_amount"); reported != "") {
    out["amount"] = reported;
  }
  out.stable_erase("reported_amount");
}

void JsonWriter::add_seat_place(json::object& out, std::uint32_t plan_id, std::uint32_t index) {
  const msg::Plan* layout = layout_of(plan_id);
  if (layout == nullptr || index >= layout->seats.size()) return;
  const msg::Seat& seat = layout->seats[index];
  if (seat.id == client::label_of(seat)) return;
  out["section"] = seat.section;
  out["row"] = seat.row;
  out["number"] = seat.number;
}

void JsonWriter::name_one_place(json::object& out, std::uint32_t plan_id,
                                const std::vector<std::uint32_t>& indexes) {
  const json::array& seats = out.at("seats").as_array();
  json::object named;
  for (const auto& field : out) {
    const std::string_view key = field.key();
    if (key == "seats") {
      if (seats.empty()) continue;
      named["seat"] = seats.front();
      add_seat_place(named, plan_id, indexes.front());
    } else if (key != "plan_id" && (key != "area" || seats.empty())) {
      named[key] = field.value();
    }
  }
  out = std::move(named);
}

json::value JsonWriter::value(std::string_view name, std::int64_t number) {
  if (name.ends_with("_ms")) return number;
  if (!name.ends_with("_at")) return json::value(format_amount({number}, currency_));
  return number == 0 ? json::value() : json::value(format_instant(instant_from_ms(number)));
}

std::string JsonWriter::seat_id(std::uint32_t plan_id, std::uint32_t seat) {
  return layout_of(plan_id) != nullptr ? plan_->id(seat) : "";
}

const msg::Plan* JsonWriter::layout_of(std::uint32_t plan_id) {
  if (failure_) return nullptr;
  if (!plan_ || plan_->layout().plan_id != plan_id) {
    const auto plan = client_.plan(plan_id);
    if (!plan) {
      failure_ = plan.error();
      return nullptr;
    }
    plan_ = *plan;
  }
  return &plan_->layout();
}

}  // namespace usher::api
