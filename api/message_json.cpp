#include "api/message_json.hpp"

#include <algorithm>

#include "base/money.hpp"
#include "client/cpp/seat_names.hpp"

namespace usher::api {

bool JsonWriter::is_shown(msg::JsonForm form, bool is_set, bool names_area) {
  using enum msg::JsonForm;
  if (form == for_seats || form == for_area) return names_area == (form == for_area);
  return form == plain || (form != hidden && is_set);
}

void JsonWriter::place(json::object& out, const msg::FieldInfo& info, json::value value) {
  if (info.json == msg::JsonForm::flat) {
    for (const auto& member : value.as_object()) out[member.key()] = member.value();
  } else if (info.json == msg::JsonForm::one_seat) {
    out["seat"] = value.at(0);
  } else {
    out[info.json == msg::JsonForm::as_amount ? "amount" : info.name] = std::move(value);
  }
}

void JsonWriter::add_seat_place(json::object& out, const std::vector<std::uint32_t>& seats) {
  const msg::Plan* plan = seats.size() == 1 ? layout() : nullptr;
  if (plan == nullptr || seats.front() >= plan->seats.size()) return;
  const msg::Seat& seat = plan->seats[seats.front()];
  if (seat.id == client::label_of(seat)) return;
  out["section"] = seat.section;
  out["row"] = seat.row;
  out["number"] = seat.number;
}

void JsonWriter::amend(json::object& out, const msg::Order& order) {
  json::array& tickets = out["tickets"].emplace_array();
  for (const msg::OrderItem& item : order.items) {
    plan_id_ = item.plan_id;
    for (std::size_t at = 0; at < item.prices.size(); ++at) {
      json::object ticket{{"showing", item.showing}};
      if (at < item.seats.size()) {
        ticket["seat"] = value(msg::Unit::seat, item.seats[at]);
        add_seat_place(ticket, {item.seats[at]});
      } else {
        ticket["area"] = item.area;
      }
      ticket["price"] = value(msg::Unit::money, item.prices[at]);
      if (at < item.shares.size()) ticket["share"] = value(msg::Unit::money, item.shares[at]);
      tickets.push_back(std::move(ticket));
    }
  }
}

void JsonWriter::amend(json::object& out, const msg::EventShowing& showing) {
  // Blank fields would read as if the showing had lost its title and times.
  if (showing.plan_id == 0) {
    out = json::object{{"name", showing.name}};
    return;
  }
  const msg::Plan* plan = layout();
  if (plan == nullptr) return;
  const auto by_category = [&]<class Entry>(const std::vector<std::int64_t>& values, const Entry&) {
    json::array entries;
    for (std::size_t at = 0; at < std::min(values.size(), plan->categories.size()); ++at) {
      entries.push_back(object(Entry{plan->categories[at], values[at]}));
    }
    return entries;
  };
  out["prices"] = by_category(showing.prices, msg::Price{});
  out["stages"] = by_category(showing.stages, msg::Stage{});
}

json::value JsonWriter::value(msg::Unit unit, std::int64_t number) {
  if (unit == msg::Unit::money) return json::value(format_amount({number}, currency_));
  if (unit != msg::Unit::time) return number;
  return number == 0 ? json::value() : json::value(format_instant(instant_from_ms(number)));
}

json::value JsonWriter::value(msg::Unit unit, std::uint32_t number) {
  if (unit == msg::Unit::none) return number;
  const msg::Plan* plan = layout();
  if (unit == msg::Unit::seat) return json::value(plan != nullptr ? plan_->id(number) : "");
  const bool is_known = plan != nullptr && number < plan->areas.size();
  return json::value(is_known ? plan->areas[number].name : "#" + std::to_string(number));
}

json::value JsonWriter::value(msg::Unit /*unit*/, const std::vector<msg::Setting>& settings) {
  json::object values;
  for (const msg::Setting& setting : settings) values[setting.key] = setting.value;
  return values;
}

json::value JsonWriter::value(msg::Unit /*unit*/, const std::vector<msg::GaugeValue>& gauges) {
  json::object values;
  for (const msg::GaugeValue& gauge : gauges) values[gauge.name] = gauge.value;
  return values;
}

const msg::Plan* JsonWriter::layout() {
  if (failure_) return nullptr;
  if (!plan_ || plan_->layout().plan_id != plan_id_) {
    const auto plan = client_.plan(plan_id_);
    if (!plan) {
      failure_ = plan.error();
      return nullptr;
    }
    plan_ = *plan;
  }
  return &plan_->layout();
}

Response seat_map_json(client::Client& client, const msg::SeatMap& map,
                       const std::vector<std::uint32_t>* only) {
  USHER_TRY_LET(plan, client.plan(map.plan_id));
  if (map.states.size() * 4 < map.seat_count || map.seat_count != plan->layout().seats.size()) {
    return client::Failure::not_done("the server's seat map does not fit its plan");
  }
  Response response = to_json(client, map);
  USHER_TRY(response);
  json::array& seats = (*response)["seats"].emplace_array();
  for (std::uint32_t at = 0; at < (only != nullptr ? only->size() : map.seat_count); ++at) {
    const std::uint32_t seat = only != nullptr ? (*only)[at] : at;
    seats.push_back(
        json::object{{"id", plan->id(seat)}, {"state", msg::name_of(msg::seat_state(map, seat))}});
  }
  return response;
}

}  // namespace usher::api
