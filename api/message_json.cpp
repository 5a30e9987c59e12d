#include "api/message_json.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/money.hpp"
#include "client/cpp/seat_names.hpp"

namespace usher::api {
namespace {

// Formatting is much of an order's cost, and a sale has the same few prices and seconds again and
// again. Each result lasts until the next call.
template <class Key>
class RecentTexts {
 public:
  std::string& get(const Key& key, const auto& format) {
    for (auto& [known, text] : texts_) {
      if (known == key && !text.empty()) return text;
    }
    return (texts_[made_++ % texts_.size()] = {key, format()}).second;
  }

 private:
  std::array<std::pair<Key, std::string>, 8> texts_;
  std::size_t made_ = 0;
};

std::string_view amount_text(std::int64_t minor, const std::string& currency) {
  thread_local RecentTexts<std::pair<std::int64_t, std::string>> recent;
  return recent.get({minor, currency}, [&] { return format_amount({minor}, currency); });
}

std::string_view instant_text(Instant instant) {
  thread_local RecentTexts<Instant> recent;
  const Instant second = std::chrono::floor<std::chrono::seconds>(instant);
  std::string& text = recent.get(second, [&] { return format_instant(second); });
  // It ends like ".000Z".
  auto digit = text.rbegin() + 1;
  for (auto ms = (instant - second).count(); *digit != '.'; ms /= 10) {
    *digit++ = static_cast<char>('0' + ms % 10);
  }
  return text;
}

Result<void, Problem> write_seat_map(client::Client& client, JsonSink& out, const msg::SeatMap& map,
                                     const std::vector<std::uint32_t>* only) {
  USHER_TRY_LET(plan, client.plan(map.plan_id));
  if (map.states.size() * 4 < map.seat_count || map.seat_count != plan->layout().seats.size()) {
    return client::Failure::not_done("the server's seat map does not fit its plan");
  }
  JsonWriter(client).members(out, map);
  out.field("seats");
  out.open_array();
  for (std::uint32_t at = 0; at < (only != nullptr ? only->size() : map.seat_count); ++at) {
    const std::uint32_t seat = only != nullptr ? (*only)[at] : at;
    out.open_object();
    out.field("id");
    out.string(plan->id(seat));
    out.field("state");
    out.string(msg::name_of(msg::seat_state(map, seat)));
    out.close_object();
  }
  out.close_array();
  return {};
}

struct UnequalPlaces {
  std::vector<msg::SeatMove> renamed;
  std::vector<std::string> removed;
  std::vector<std::string> added;

  // Of two plans' seats, or their areas.
  template <class Place>
  void add(const std::vector<Place>& from, const std::vector<Place>& to, std::string Place::* name,
           const std::vector<msg::EventRun>& runs) {
    std::vector<bool> is_kept(from.size());
    std::vector<bool> is_matched(to.size());
    for (const msg::EventRun& run : runs) {
      for (std::size_t old = run.old_index, fresh = run.new_index;
           old - run.old_index < run.count && old < from.size() && fresh < to.size();
           ++old, ++fresh) {
        is_kept[old] = is_matched[fresh] = true;
        if (from[old].*name != to[fresh].*name)
          renamed.push_back({from[old].*name, to[fresh].*name});
      }
    }
    for (std::size_t at = 0; at < from.size(); ++at) {
      if (!is_kept[at]) removed.push_back(from[at].*name);
    }
    for (std::size_t at = 0; at < to.size(); ++at) {
      if (!is_matched[at]) added.push_back(to[at].*name);
    }
  }
};

}  // namespace

void JsonWriter::add_seat_place(JsonSink& out, std::uint32_t index) {
  const msg::Plan* plan = layout();
  if (plan == nullptr || index >= plan->seats.size()) return;
  const msg::Seat& seat = plan->seats[index];
  const auto add = [&](std::string_view name, std::string_view text) {
    out.field(name);
    out.string(text);
  };
  const auto add_position = [&] {
    add("section", seat.section);
    add("row", seat.row);
    add("number", seat.number);
  };
  if (seat.id != client::label_of(seat)) add_position();
  if (!describes_places_) return;
  out.field("place");
  out.open_object();
  add_position();
  add("kind", msg::name_of(seat.kind));
  add("category", seat.category);
  out.close_object();
}

void JsonWriter::add_tickets(JsonSink& out, const msg::Order& order) {
  const auto add = [&](std::string_view name, msg::Unit unit, const auto& field) {
    out.field(name);
    value(out, unit, field);
  };
  out.field("tickets");
  out.open_array();
  for (const msg::OrderItem& item : order.items) {
    plan_id_ = item.plan_id;
    for (std::size_t at = 0; at < item.prices.size(); ++at) {
      out.open_object();
      add("showing", msg::Unit::none, item.showing);
      if (at < item.seats.size()) {
        add("seat", msg::Unit::seat, item.seats[at]);
        add_seat_place(out, item.seats[at]);
      } else {
        add("area", msg::Unit::none, item.area);
      }
      out.field("type");
      at < item.types.size() && !item.types[at].empty() ? out.string(item.types[at]) : out.null();
      add("price", msg::Unit::money, item.prices[at]);
      if (at < item.shares.size()) add("share", msg::Unit::money, item.shares[at]);
      if (at < item.fees.size()) add("fee", msg::Unit::money, item.fees[at]);
      out.close_object();
    }
  }
  out.close_array();
}

void JsonWriter::add_plan_difference(JsonSink& out, const msg::EventPlanChange& change) {
  // The event's showing came before, with the new plan.
  const msg::Plan* to = layout();
  if (to == nullptr) return;
  const auto old_plan = client_.plan(change.old_plan_id);
  if (!old_plan) {
    failure_ = old_plan.error();
    return;
  }
  const msg::Plan& from = (*old_plan)->layout();
  UnequalPlaces places;
  places.add(from.seats, to->seats, &msg::Seat::id, change.seat_runs);
  places.add(from.areas, to->areas, &msg::Area::name, change.area_runs);
  out.field("renamed");
  value(out, msg::Unit::none, places.renamed);
  out.field("removed");
  value(out, msg::Unit::none, places.removed);
  out.field("added");
  value(out, msg::Unit::none, places.added);
}

void JsonWriter::add_by_category(JsonSink& out, const msg::FieldInfo& info,
                                 const std::vector<std::int64_t>& values) {
  const msg::Plan* plan = layout();
  if (plan == nullptr) return;
  out.field(info.name);
  out.open_array();
  for (std::size_t at = 0; at < std::min(values.size(), plan->categories.size()); ++at) {
    if (info.unit == msg::Unit::money) {
      value(out, msg::Unit::none, msg::Price{plan->categories[at], values[at]});
    } else {
      value(out, msg::Unit::none, msg::Stage{plan->categories[at], values[at]});
    }
  }
  out.close_array();
}

void JsonWriter::value(JsonSink& out, msg::Unit unit, std::int64_t number) {
  if (unit == msg::Unit::money) return out.string(amount_text(number, currency_));
  if (unit != msg::Unit::time) return out.value(number);
  number == 0 ? out.null() : out.string(instant_text(instant_from_ms(number)));
}

void JsonWriter::value(JsonSink& out, msg::Unit unit, std::uint32_t number) {
  if (unit == msg::Unit::none) return out.count(number);
  const msg::Plan* plan = layout();
  if (unit == msg::Unit::seat) return out.string(plan != nullptr ? plan_->id(number) : "");
  const bool is_known = plan != nullptr && number < plan->areas.size();
  out.string(is_known ? plan->areas[number].name : "#" + std::to_string(number));
}

void JsonWriter::value(JsonSink& out, msg::Unit /*unit*/,
                       const std::vector<msg::Setting>& settings) {
  out.open_object();
  for (const msg::Setting& setting : settings) {
    out.key(setting.key);
    out.string(setting.value);
  }
  out.close_object();
}

void JsonWriter::value(JsonSink& out, msg::Unit /*unit*/,
                       const std::vector<msg::GaugeValue>& gauges) {
  out.open_object();
  for (const msg::GaugeValue& gauge : gauges) {
    out.key(gauge.name);
    out.value(gauge.value);
  }
  out.close_object();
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
  json::object fields;
  JsonTree tree(fields);
  USHER_TRY(write_seat_map(client, tree, map, only));
  return fields;
}

Response respond_with_seats(client::Client& client, const Input& input, const msg::SeatMap& map) {
  JsonText* out = input.output();
  if (out == nullptr) return seat_map_json(client, map);
  out->open_answer();
  USHER_TRY(write_seat_map(client, *out, map, nullptr));
  out->close_object();
  return json::object();
}

}  // namespace usher::api
