// The feed of events, and how events are written as JSON.

#include "api/message_json.hpp"

namespace usher::api {
namespace {

Response read_events(client::Client& client, const Input& input) {
  if (input.has("limit") && input.count("limit") == 0) return Error{"limit: give at least 1"};
  if (input.has("after") && input.boolean("from_now"))
    return Error{"give after or from_now, not both"};
  return answer(client,
                msg::ReadEvents{.after = input.text("after"),
                                .from_now = input.boolean("from_now"),
                                .limit = input.count("limit"),
                                .wait_ms = client.longest_wait(input.duration("wait")).count()});
}

}  // namespace

json::object JsonWriter::object(const msg::Event& event) {
  json::object out;
  msg::Event::fields(event, [&]<class Part>(std::string_view name, int, const Part& part) {
    if constexpr (msg::OptionalField<Part>) {
      if (!part) return;
    } else if constexpr (requires { part.empty(); }) {
      if (part.empty()) return;
    }
    this->add(out, name, part);
  });
  return out;
}

json::object JsonWriter::object(const msg::EventItem& item) {
  json::object out;
  add(out, "showing", item.showing);
  plan_id_ = item.plan_id;
  if (item.area) {
    out["area"] = area_name(item.plan_id, *item.area);
    out["quantity"] = item.quantity;
  } else {
    add(out, "seats", item.seats);
  }
  if (!item.prices.empty()) add(out, "prices", item.prices);
  if (!item.shares.empty()) add(out, "shares", item.shares);
  return out;
}

json::object JsonWriter::object(const msg::EventCapacity& capacity) {
  return {{"area", area_name(plan_id_, capacity.area)}, {"capacity", capacity.capacity}};
}

std::string JsonWriter::area_name(std::uint32_t plan_id, std::uint32_t area) {
  const msg::Plan* layout = layout_of(plan_id);
  const bool is_known = layout != nullptr && area < layout->areas.size();
  return is_known ? layout->areas[area].name : "#" + std::to_string(area);
}

void JsonWriter::name_categories(json::object& out, const msg::EventShowing& showing) {
  // Blank fields would read as if the showing had lost its title and times.
  if (showing.plan_id == 0) {
    out = json::object{{"name", showing.name}};
    return;
  }
  const msg::Plan* layout = layout_of(showing.plan_id);
  if (layout == nullptr) return;
  const auto by_category = [&]<class Entry>(const std::vector<std::int64_t>& values, const Entry&) {
    std::vector<Entry> entries;
    for (std::size_t at = 0; at < std::min(values.size(), layout->categories.size()); ++at) {
      entries.push_back({layout->categories[at], values[at]});
    }
    return entries;
  };
  add(out, "prices", by_category(showing.prices, msg::Price{}));
  add(out, "stages", by_category(showing.stages, msg::Stage{}));
}

std::vector<Operation> event_operations() {
  return {
      {"events",
       "Print the feed of durable changes",
       "GET /v1/events",
       msg::ReadEvents::kRole,
       {{"after", Type::text,
         "The cursor of the last event handled (default: the start of the kept history)"},
        {"from_now", Type::boolean, "Leave out all that has happened so far"},
        {"limit", Type::count, "The most events to give"},
        {"wait", Type::duration, "If nothing is new, how long to wait for a change"}},
       read_events},
  };
}

}  // namespace usher::api
